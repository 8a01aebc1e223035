package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
)

func hardware() string {
	return fmt.Sprintf("%d cores of %s, %s/%s, %s", runtime.GOMAXPROCS(0), cmp.Or(processor(), "an unknown processor"), runtime.GOOS, runtime.GOARCH, runtime.Version())
}

func processor() string {
	switch runtime.GOOS {
	case "windows":
		return os.Getenv("PROCESSOR_IDENTIFIER")
	case "darwin":
		name, _ := exec.Command("sysctl", "-n", "machdep.cpu.brand_string").Output() // The name is only for the record.
		return strings.TrimSpace(string(name))
	}
	info, _ := os.ReadFile("/proc/cpuinfo")
	if match := regexp.MustCompile(`model name\s*: *(.*\S)`).FindSubmatch(info); match != nil {
		return string(match[1])
	}
	return ""
}
