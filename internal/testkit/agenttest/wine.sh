# The first process of a Windows machine's namespaces. When it ends, the kernel ends all the others.
# usage: sh wine.sh BED PROGRAM...    with WINEPREFIX set to a folder that holds drive_c
set -eu
bed=$1
shift
cd "$WINEPREFIX"

# The machine gets its own copy of what Wine writes, and sees the rest of the bed read-only.
cp "$bed"/prefix/*.reg "$bed/prefix/.update-timestamp" .
mkdir -p dosdevices drive_c/ProgramData "drive_c/users/$USER/AppData/Local/Temp" "drive_c/users/$USER/AppData/Roaming"
ln -s ../drive_c dosdevices/c:
ln -s / dosdevices/z:
share() {
  mkdir -p "$2"
  mount --bind -o ro "$1" "$2"
}
share "$bed/prefix/drive_c/windows" drive_c/windows
for program; do share "$bed/programs/$program" "drive_c/Program Files/$program"; done
share "$bed/usr" /usr

# Started here, Wine's own processes hold no command's pipes open.
/usr/lib/wine/wineserver64 --persistent </dev/null >&2
"$WINELOADER" cmd /c exit </dev/null >&2
echo ready

# Stdin closes when the test ends, however it ends. While the shell waits, it reaps orphans.
cat
exit
