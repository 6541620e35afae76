//go:build unix

package upstream

import (
	"os/exec"
	"syscall"
)

// startFamily starts a process in a group of its own, so that kill also ends what a launcher such as npx started.
func startFamily(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	return func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Process.Kill() // it may have left the group
	}, cmd.Start()
}
