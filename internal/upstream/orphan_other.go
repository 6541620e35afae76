//go:build unix && !linux

package upstream

import "syscall"

// dieWithParent can do nothing here: the child of a killed gateway only sees its input close.
func dieWithParent(*syscall.SysProcAttr) {}
