//go:build !unix

package main

import "errors"

func (*node) freeze() error { return errors.New("freezing a process needs SIGSTOP") }

func (*node) thaw() error { return nil }
