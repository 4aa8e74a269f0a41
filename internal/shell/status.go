package shell

// KeepStatus returns PowerShell text that ends with the status of its last program. The
// 127 is for a program that is missing, which would otherwise end it with 0.
func KeepStatus(text string) string { return "$LASTEXITCODE = 127; " + text + "; exit $LASTEXITCODE" }
