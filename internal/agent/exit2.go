package agent

import "fmt"

// LosesExit2 reports whether a release lets PowerShell turn a program's exit 2 into 1.
// A release that is unknown counts as current.
func (f *Facts) LosesExit2(version string) bool {
	return version != "" && version == f.LastToLoseExit2 || Older(version, f.LastToLoseExit2)
}

// Exit2Releases says which releases lose the 2, in a clause.
func (f *Facts) Exit2Releases() string {
	return fmt.Sprintf("%s %s and older lose the 2; %s keeps it", f.Title, f.LastToLoseExit2, f.Version)
}

// As returns the variable that makes [Agent.Argv] answer for a release, if one is named.
func (f *Facts) As(version string) []string {
	if version == "" {
		return nil
	}
	return []string{f.VersionVar + "=" + version}
}
