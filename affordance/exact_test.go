package affordance_test

import (
	"os"
	"os/exec"
	"regexp"
	"testing"
)

// Go's floating point gives the same bits on every processor, with two exceptions: the compiler may fuse a
// multiplication with an addition, and package math's Exp, Log and the like have assembly for some processors. The
// compiler fuses most for arm64, so this looks for both in the code that it makes for that. learned.Product mends the first.
func TestArithmeticIsTheSameOnEveryProcessor(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles for another processor")
	}
	build := exec.CommandContext(t.Context(), "go", "build", "-gcflags=./...=-S", ".")
	build.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0")
	assembly, err := build.CombinedOutput()
	if err != nil || !regexp.MustCompile(`learned/logit.go:\d+\)\s+FMULD`).Match(assembly) {
		t.Fatalf("found no assembly: %v\n%.2000s", err, assembly)
	}
	inexact := regexp.MustCompile(`\(\S+\)\s+(FN?M(ADD|SUB)[DS]|CALL\s+math\.(?i:arch)?(?i:exp|log|pow|sin|cos|tan|hypot)\w*)`)
	for _, found := range inexact.FindAll(assembly, -1) {
		t.Errorf("%s", found)
	}
}
