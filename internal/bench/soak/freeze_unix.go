//go:build unix

package main

import "syscall"

func (n *node) freeze() error { return n.process.Process.Signal(syscall.SIGSTOP) }

func (n *node) thaw() error { return n.process.Process.Signal(syscall.SIGCONT) }
