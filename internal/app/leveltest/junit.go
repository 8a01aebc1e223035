package leveltest

import (
	"encoding/xml"
	"fmt"
	"strings"
)

// Outcome is one run of a test or, with an Error, a file whose tests couldn't be run.
type Outcome struct {
	File string `json:"file"`
	Test string `json:"test,omitempty"`
	Seed string `json:"seed,omitempty"`
	OK   bool   `json:"ok"`
	// Seconds is the simulated time, and Took the real time.
	Seconds  float64  `json:"seconds"`
	Took     float64  `json:"-"`
	Failures []string `json:"failures"`
	// Repeat is the command that shows a failed run.
	Repeat string `json:"repeat,omitempty"`
	Error  string `json:"error,omitempty"`
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (n *junitCounts) add(c junitCase) {
	if n.Tests++; c.Failure != nil {
		n.Failures++
	} else if c.Error != nil {
		n.Errors++
	}
}

// JUnit writes outcomes in the XML that CI servers read: a suite for each file, and a case for each test and seed.
func JUnit(outcomes []Outcome) ([]byte, error) {
	var all struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []*junitSuite `xml:"testsuite"`
	}
	for i, o := range outcomes {
		if i == 0 || o.File != outcomes[i-1].File {
			all.Suites = append(all.Suites, &junitSuite{Name: o.File})
		}
		c := junitCase{Name: fmt.Sprintf("%s (seed %s)", o.Test, o.Seed), Class: o.File, File: o.File, Time: fmt.Sprintf("%.3f", o.Took)}
		if first, _, _ := strings.Cut(o.Error, "\n"); o.Error != "" {
			c.Name, c.Error = "load", &junitProblem{first, o.Error}
		} else if !o.OK {
			c.Failure = &junitProblem{o.Failures[0], strings.Join(o.Failures, "\n") + "\nTo see it: " + o.Repeat}
		}
		suite := all.Suites[len(all.Suites)-1]
		suite.Cases = append(suite.Cases, c)
		suite.add(c)
		all.add(c)
	}
	data, err := xml.MarshalIndent(all, "", "  ")
	return []byte(xml.Header + string(data) + "\n"), err
}
