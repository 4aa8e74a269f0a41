package mask_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookcap/capture"
	"hookcap/internal/export/mask"
	"hookcap/internal/jsonstr"
)

// keptCommand returns a command as an export has it under --keep, in a payload and as the hook's own.
func keptCommand(command string) [2]string {
	c := mask.New("tool_input.command", "hook.command").Call(&capture.Call{
		Stdin: stream(`{"tool_input":{"command":` + string(jsonstr.Quote(command)) + `}}`), Command: capture.Command{Text: command},
	})
	return [2]string{gjson.GetBytes(c.Stdin.Data, "tool_input.command").Str, c.Command.Text}
}

func TestPasswordsInKeptCommandsAreMaskedWhole(t *testing.T) {
	places := []string{
		"curl -u admin:@ h", "curl -sSu admin:@ h", "curl --user=admin:@ h", "http -a me:@ h", "mysql -uroot -p@ db", "sshpass -p @ ssh h", "docker login -u me -p @",
		"DB_PASS=@ x", "export STRIPE_KEY=@", "PASSWORD=@", "PGPASSWORD=@ psql", "MYSQL_PWD=@ mysql", "$env:API_TOKEN = @", "cd a\nPASS=@ x",
		"x --password @ -v", "x --password=@", "x --db-pass @", "redis-cli -h h -a @", "zip -P @ a.zip a", "7z a -p@ a.7z", "ldapsearch -x -w @",
		"openssl enc -k @", "openssl rsa -passin pass:@", "ssh-keygen -N @", "keytool -list -storepass @", "htpasswd -b file me @",
		"echo @ | sudo -S ls", "printf %s @ | docker login --password-stdin", "sudo -S ls <<< @", "echo me:@ | chpasswd",
		"curl h \\\n  -u admin:@", "curl 'h?a&b' -u admin:@", `mysql -e "select 1;" -p@`, "DBPASS=@ x",
		"aws configure set aws_secret_access_key @", "ConvertTo-SecureString @ -AsPlainText", "CREATE USER a IDENTIFIED BY @;",
	}
	for _, place := range places {
		for _, password := range []string{`hunter2`, `"one hunter2"`, `'one; hunter2'`, `one\ hunter2`, `"one\"hunter2"`, `one'@ '"hunter2"`, `'$one#hunter2'`} {
			command := strings.Replace(place, "@", password, 1)
			for _, got := range keptCommand(command) {
				if strings.Contains(got, "hunter") || strings.Contains(got, "one") || len(got) != len(command) || got[0] != command[0] {
					t.Errorf("%s became %s", command, got)
				}
			}
		}
	}
	for _, command := range []string{"psql postgres://u:p@hunter2@h/db", `curl -d '{"password": "one hunter2"}' h`, `curl -H "Authorization: Bearer hunter2" h`,
		`curl -H 'Authorization: token a!hunter2' h`, `curl -d "{\"password\":\"one hunter2\"}" h`} {
		if got := keptCommand(command); strings.Contains(got[0]+got[1], "hunter") {
			t.Errorf("%s became %s", command, got)
		}
	}
	if got := maskStdin(`{"tool_input":{"command":"PASS=\u79d8\u5bc6"}}`, "tool_input.command"); strings.Contains(got, "79d8") {
		t.Errorf("escapes are left in %s", got)
	}
}

func TestOrdinaryCommandsAreKept(t *testing.T) {
	for _, command := range []string{
		"mkdir -p a/b && cp -p a b", "git push https://h/r -u main", "ssh -p 22 host", "docker run -p 80:80 -u root web", "mysql -u root -p db",
		`curl -u "$CREDENTIALS" h`, "TOKEN=$SECRET make", "curl h; sort -u names", "echo pass | tee result", "rm -rf build",
	} {
		if got := keptCommand(command); got != [2]string{command, command} {
			t.Errorf("%s became %s", command, got)
		}
	}
}

func TestOddPlacesAreMasked(t *testing.T) {
	c := mask.New().Call(&capture.Call{
		Stdin: stream(`{"tool_input":{"hookEventName":"hunter"}}`), Stderr: stream("[Errno 987654] [Errno 13]"), Command: capture.Command{Text: `./a 'p@$$!#%&*'`},
	})
	got := string(c.Stdin.Data) + string(c.Stderr.Data) + c.Command.Text
	if want := `{"tool_input":{"hookEventName":"xxxxxx"}}[xxxxx xxxxxx] [Errno 13]./x 'xxxxxxxxx'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNamesAreMaskedInAnySpelling(t *testing.T) {
	c := mask.New("tool_input.command").Call(&capture.Call{
		Context: capture.Context{Project: "/home/zebulon/acme"},
		Stdin:   stream(`{"tool_input":{"command":"psql acme_prod ACME Zebulon ?f=%2Fzebulon%2Facme acmeist"}}`),
	})
	if got := strings.ToLower(string(c.Stdin.Data)); strings.Count(got, "acme") != 1 || strings.Contains(got, "zebulon") || !strings.Contains(got, "_prod") {
		t.Errorf("got %s", got)
	}
}
