// Package start runs an agent in hookcap's place, so that the terminal, the signals
// and the exit status are the agent's own.
package start
