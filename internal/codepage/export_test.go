package codepage

// Parses reports whether the model of json.loads accepts data.
func Parses(data []byte) bool { return syntaxError(data) == parses }
