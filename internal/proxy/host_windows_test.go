package proxy_test

import "os/exec"

func leadGroup(*exec.Cmd) {}

func isZombie(int) bool { return false }
