// Gives this PowerShell the console of a Windows with a legacy code page.
//
// .NET calls Initialize before PowerShell's own Main, which is the only time early
// enough to reach $input. hookcap reads the notes that it leaves beside itself.
using System;
using System.IO;
using System.Reflection;
using System.Text;

class StartupHook
{
    static readonly string Here = Path.GetDirectoryName(typeof(StartupHook).Assembly.Location);
    static readonly string Taken = "console read\nread " + (Environment.GetEnvironmentVariable("HOOKCAP_CODEPAGE_FEED") ?? "-") + " page";

    public static void Initialize()
    {
        if (Assembly.GetEntryAssembly()?.GetName().Name != "pwsh") return;
        int number = int.Parse(File.ReadAllText(Path.Combine(Here, "console")));
        Encoding page = CodePagesEncodingProvider.Instance.GetEncoding(number) ?? new UTF8Encoding(false);

        // The public setters would change the console that Windows shares with hookcap's user.
        FieldInfo input = Field("s_inputEncoding"), output = Field("s_outputEncoding"), reader = Field("s_in");
        if (input == null || output == null || reader == null) return;
        input.SetValue(null, page);
        output.SetValue(null, page);

        // Unlike Console.SetIn, this lets a hook replace the reader by setting InputEncoding.
        TextReader own = TextReader.Synchronized(new StreamReader(new Stdin(), page, false));
        reader.SetValue(null, own);
        AppDomain.CurrentDomain.ProcessExit += (sender, args) =>
        {
            object last = reader.GetValue(null);
            if (last != null && last != own) Note(Taken);
        };
        Note("console -");
    }

    static FieldInfo Field(string name) => typeof(Console).GetField(name, BindingFlags.NonPublic | BindingFlags.Static);

    static void Note(string lines)
    {
        try { File.AppendAllText(Path.Combine(Here, System.Diagnostics.Process.GetCurrentProcess().Id + ".notes"), lines + "\n"); }
        catch (IOException) { } // a background child has outlived the run
    }

    // Stdin tells hookcap when the payload is first read as text.
    class Stdin : MemoryStream
    {
        readonly Stream real = Console.OpenStandardInput();
        bool noted;

        public override int Read(byte[] buffer, int offset, int count)
        {
            int size = real.Read(buffer, offset, count);
            if (size > 0 && !noted)
            {
                noted = true;
                Note(Taken + "\ndecoded -");
            }
            return size;
        }
    }
}
