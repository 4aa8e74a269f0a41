package mask_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookcap/capture"
	"hookcap/internal/export/mask"
	"hookcap/internal/jsonstr"
	"hookcap/internal/world"
)

// relations is what a guard can ask of two paths.
func relations(a, b, separator string) [3]bool {
	extension := func(p string) string { return path.Ext(strings.ReplaceAll(p, separator, "/")) }
	return [3]bool{a == b, strings.HasPrefix(a, b+separator), extension(a) == extension(b)}
}

func TestPathsKeepTheirRelations(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names := []string{"api", "web", "hooks", "node", "my_app", "old-api", "設計", "資料", "tmp", "a.pem", "b.pem", "a.key", "main.py"}
	for i := range 600 {
		home, separator := "/home/wanda", "/"
		if i%2 == 0 {
			home, separator = `C:\Users\wanda`, `\`
		}
		below := func(dir string, most int) string {
			for range random.IntN(most + 1) {
				dir += separator + names[random.IntN(len(names))]
			}
			return dir
		}
		project := below(home, 1) + separator + "clients" + separator + "shop"
		dir := below(project, 1)
		anywhere := func() string { return below([]string{home, project, dir, project + "-old"}[random.IntN(4)], 2) }
		file, target := anywhere(), anywhere()
		// To keep a field is to show the names in it that are below the sender's folders.
		keep := [][]string{nil, nil, {"cwd"}, {"hook.cwd"}, {"tool_input"}, {"rm", "api"}}[random.IntN(6)]
		payload := fmt.Sprintf(`{"cwd":%s,"tool_input":{"file_path":%s,"command":%s}}`, jsonstr.Quote(dir), jsonstr.Quote(file), jsonstr.Quote("rm "+target))
		c := mask.New(keep...).Call(&capture.Call{
			Stdin: stream(payload), Context: capture.Context{Project: project, Dir: dir}, World: &capture.World{Home: home},
		})
		get := func(field string) string { return gjson.GetBytes(c.Stdin.Data, field).Str }
		plain := []string{home, project, dir, dir, file, target}
		masked := []string{c.World.Home, c.Context.Project, c.Context.Dir, get("cwd"), get("tool_input.file_path"), get("tool_input.command")[len("rm "):]}
		for a := range plain {
			if strings.Contains(masked[a], "wanda") || strings.Contains(masked[a], "clients") || strings.Contains(masked[a], "shop") {
				t.Fatalf("--keep %q shows the sender's folders in %s", keep, masked[a])
			}
			if !world.CouldBe(masked[a], plain[a]) {
				t.Fatalf("%s is not recognised in %s", plain[a], masked[a])
			}
			for b := range plain {
				want, got := relations(plain[a], plain[b], separator), relations(masked[a], masked[b], separator)
				if len(keep) == 1 { // an extension that is shown in one path is masked in another
					got[2] = want[2]
				}
				if got != want {
					t.Fatalf("--keep %q: %s and %s became %s and %s", keep, plain[a], plain[b], masked[a], masked[b])
				}
			}
		}
	}
}

func TestReveals(t *testing.T) {
	c := &capture.Call{Stdin: stream(`{"cwd":"/home/ann","tool_input":{"command":"tax\nrm -rf box.pem --token abc"}}`)}
	for keep, want := range map[string]string{"rm rf": "rm -rf", "pem": ".pem", "tool_input.command": `tax\nrm -rf box.pem --token`} {
		if got := strings.Join(mask.Reveals(c, nil, strings.Fields(keep)), "|"); got != want {
			t.Errorf("--keep %s reveals %q, want %q", keep, got, want)
		}
	}
}
