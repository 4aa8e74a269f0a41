package fire

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"hookcap/internal/agent"
	"hookcap/internal/jsonstr"
	"hookcap/internal/phrase"
	"hookcap/internal/settings"
	"hookcap/internal/shell"
	"hookcap/internal/world"
)

// A Shot is a call that is made up: an agent's sample payload, with other values in it.
type Shot struct {
	Agent  agent.Agent
	Event  string
	Tool   string // "" is the shell tool
	Values []Value
}

// A Value is JSON for the field that some keys lead to.
type Value struct {
	Keys []string
	JSON string
}

// ParseValue reads PATH=VALUE. The path has dots between its keys, and a value that is not JSON is a string.
func ParseValue(setting string) (Value, error) {
	path, text, found := strings.Cut(setting, "=")
	v := Value{strings.Split(path, "."), text}
	switch {
	case !found || slices.Contains(v.Keys, ""):
		return v, errors.New("write PATH=VALUE, with dots between the keys of the path")
	case !utf8.ValidString(setting):
		return v, errNotUTF8
	case !jsontext.Value(text).IsValid(jsontext.AllowInvalidUTF8(true)):
		v.JSON = settings.Quote(text)
	}
	return v, nil
}

var errNotUTF8 = errors.New("the text is not UTF-8, which is all that agents send; convert it first")

// String returns the value as [ParseValue] reads it.
func (v Value) String() string {
	text := gjson.Parse(v.JSON).Str
	if text == "" || gjson.Valid(text) || phrase.Line(text) != text {
		text = v.JSON
	}
	return strings.Join(v.Keys, ".") + "=" + text
}

// sample returns the agent's own payload for the shot's event and tool.
func (s Shot) sample(project string) agent.Payload {
	facts := s.Agent.Facts()
	if s.Tool == "" && facts.SecondShell != "" && shell.IsPowerShell(s.Agent.Argv("", "")[0]) {
		s.Tool = facts.SecondShell // a machine that lacks the first shell has no tool for it
	}
	return s.Agent.Payload(facts.Sample(s.Event, s.Tool, project))
}

// InputKeys leads to the tool's input. It is nil if the event has none.
func (s Shot) InputKeys() []string {
	if p := s.sample(""); p.Has(p.Fields.Input) {
		return strings.Split(p.Fields.Input, ".")
	}
	return nil
}

// subject returns where the payload has its command, path or prompt, or else what matchers test. It is "" if there is no such field.
func (s Shot) subject() string {
	p := s.sample("")
	paths := slices.Concat([]string{p.Fields.Command}, p.Fields.Files)
	for _, key := range gjson.Get(p.Get(p.Fields.Input), "@keys").Array() {
		paths = append(paths, p.Fields.Input+"."+key.Str)
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == p.Fields.Description })
	paths = append(append(paths, p.Fields.Prompt), p.Fields.Texts...)
	if event, _ := s.Agent.Facts().Event(s.Event); !event.AboutTool() {
		paths = append(paths, event.Subject)
	}
	return jsonstr.First(p.Raw, paths...)
}

// About returns the shot with a command, a path or a prompt, whichever its event and tool take.
func (s Shot) About(text string) (Shot, error) {
	path, p := s.subject(), s.sample("")
	switch old := p.Get(path); {
	case !utf8.ValidString(text):
		return s, errNotUTF8
	case path == "":
		return s, errors.New("this payload has no known command, path or prompt; name the field with --set PATH=VALUE")
	case strings.Contains(old, "\n") && strings.Contains(old, agent.SampleFile) && !strings.Contains(text, "\n"):
		text = strings.ReplaceAll(old, agent.SampleFile, text) // a patch, which names its file
	}
	s.Values = slices.Insert(slices.Clone(s.Values), 0, Value{strings.Split(path, "."), settings.Quote(text)})
	return s, nil
}

// Occurrence returns the shot as its agent would send it in a project's folder.
func (s Shot) Occurrence(project string) (Occurrence, error) {
	p := s.sample(project)
	data, facts := p.Raw, s.Agent.Facts()
	// The transcript is in the user's home, whose name a code page may damage.
	if dir := settings.UserDir(facts.HomeVar, "."+facts.Name); dir != "" && p.Get(p.Fields.Transcript) != "" {
		data = jsonstr.Set(data, p.Fields.Transcript, filepath.Join(dir, phrase.BaseName(p.Get(p.Fields.Transcript))))
	}
	if root, _ := settings.ParseJSON(data); len(s.Values) > 0 && p.Has(p.Fields.Description) {
		// It describes the sample's command.
		if member := root.Get(strings.Split(p.Fields.Description, ".")...); member != nil {
			data = settings.Apply(data, settings.RemoveMember(data, member))
		}
	}
	for _, v := range s.Values {
		path, text := strings.Join(v.Keys, "."), gjson.Parse(v.JSON).Str
		// An agent that sends whole paths never sends a relative one.
		if isPath := path == p.Fields.Dir || slices.Contains(p.Fields.Files, path); isPath && text != "" && !world.IsAbs(text) && world.IsAbs(p.Get(path)) {
			v.JSON = settings.Quote(filepath.Join(project, text))
		}
		var err error
		if data, err = put(data, v.Keys, v.JSON); err != nil {
			return Occurrence{}, fmt.Errorf("%s cannot be set: %w", phrase.Clip(path), err)
		}
	}
	// A tool's response names its file again.
	if path := jsonstr.First(p.Raw, p.Fields.Files...); path != "" && p.Has(p.Fields.Response) {
		was, now := settings.Quote(p.Get(path)), settings.Quote(s.Agent.Payload(data).Get(path))
		data = []byte(strings.ReplaceAll(string(data), was, now))
	}
	return Occurrence{Agent: s.Agent, Event: s.Event, Payload: data}, nil
}

// put gives a value to a field of an object, and keeps it compact. A field that is a string stays one.
func put(object []byte, keys []string, value string) ([]byte, error) {
	root, err := settings.ParseJSON(object)
	if err != nil {
		return nil, err
	}
	for i := 1; i < len(keys); i++ {
		if n := root.Get(keys[:i]...); n.Is(settings.String) && strings.HasPrefix(n.Text, "{") { // JSON inside a string
			inner, err := put([]byte(n.Text), keys[i:], value)
			return settings.Apply(object, n.Replace(settings.Quote(string(inner)))), err
		} else if n != nil && !n.Is(settings.Object) {
			return nil, fmt.Errorf("%s is %s, not an object; set it as a whole", keys[i-1], n)
		}
	}
	if kind := gjson.Parse(value).Type; root.Get(keys...).Is(settings.String) && kind != gjson.String && kind != gjson.Null {
		value = settings.Quote(value)
	}
	end := object[root.End:]
	changed := jsontext.Value(settings.Apply(object[:root.End], root.Put(object, value, keys...)))
	if err := changed.Compact(); err != nil {
		return nil, err
	}
	return slices.Concat([]byte(changed), end), nil
}

// Args returns the arguments with which hookcap fire makes the shot.
func (s Shot) Args() (args []string) {
	values := s.Values
	if len(values) > 0 {
		path, text, _ := strings.Cut(values[0].String(), "=")
		if again, err := s.About(text); err == nil && path == s.subject() && again.Values[0].JSON == values[0].JSON && !strings.HasPrefix(text, "-") {
			args, values = []string{text}, values[1:]
		}
	}
	args = append(args, "--host", s.Agent.Facts().Name)
	if s.Event != s.Agent.Facts().Events[0].Name {
		args = append(args, "--event", s.Event)
	}
	if s.Tool != "" {
		args = append(args, "--tool", s.Tool)
	}
	for _, v := range values {
		args = append(args, "--set", v.String())
	}
	return args
}

// CheckInput refuses a field that the tool's input does not have. Hooks would see the sample's value in place of the one that was meant.
func (s Shot) CheckInput(name string) error {
	if s.InputKeys() == nil {
		return fmt.Errorf("%s has no tool input; put its fields under payload", s.Event)
	}
	tool, _ := s.Agent.Facts().On(s.Event).Tool(s.sample("").Tool())
	var names []string
	for _, member := range tool.Input {
		names = append(names, member.Name)
	}
	if names == nil || slices.Contains(names, name) {
		return nil
	}
	return fmt.Errorf("the input of %s has no %q; %s", tool.Name, phrase.Clip(name), phrase.Suggest(name, names))
}
