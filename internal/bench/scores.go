package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kbd/kbd/internal/bench/figure"
)

// A labelSet is a file of tab-separated rows under a header: name, affordance or goal, and
// 0 or 1; or else name and synset, with a row for each synset that is accepted.
type labelSet struct{ file, title string }

var (
	affordanceSets = []labelSet{{"things", "THINGS"}, {"light", "LIGHT"}, {"virtualhome", "VirtualHome"}, {"nethack", "NetHack"}, {"valheim", "Valheim"}}
	labelSets      = append(slices.Clone(affordanceSets), labelSet{"things.senses", "THINGS senses"}, labelSet{"roles", "Roles' goals"})
	thirds         = []string{"whole", "tuned", "unseen"}
	// bands are where the classes of scores start, in the table of calibration.
	bands = []float64{0, 0.1, 0.3, 0.5, 0.7, 0.85, 0.95}
)

// unseen reports whether a name is in the third that is kept from tuning: its hash is a multiple of three.
func unseen(name string) bool {
	sum := 0
	for _, b := range sha256.Sum256([]byte(strings.ToLower(name))) {
		sum += int(b) // Every power of 256 leaves 1.
	}
	return sum%3 == 0
}

// A judgement is what kbd said of a labelled case. A sense is a case that it should find.
type judgement struct {
	name        string
	truth, said bool
	score       float64
}

// An answer is a line of kbd suggest --json.
type answer struct {
	Concept            concept
	Affordances, Goals []verb
}

type concept struct{ ID string }

type verb struct {
	Action, Goal string
	Suggested    bool
	Score        float64
}

// judge asks kbd suggest about the names of a set.
func (s *session) judge(knowledge string, set labelSet) ([]judgement, error) {
	path := filepath.Join(s.paths["labels"], set.file+".tsv")
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	column, rows, err := readLabels(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	distinct := func(field int) []string {
		seen := map[string]bool{}
		for _, row := range rows {
			seen[row[field]] = true
		}
		return slices.Sorted(maps.Keys(seen))
	}
	names, args := distinct(0), []string{"suggest", "--json", "--file", "-"}
	if flag := map[string]string{"affordance": "--actions", "goal": "--goals"}[column]; flag != "" {
		args = append(args, flag, strings.Join(distinct(1), ","))
	}
	cmd := s.knowing(knowledge, s.command(s.binary(), args...))
	cmd.Stdin = strings.NewReader(strings.Join(names, "\n"))
	out, err := s.output(cmd)
	if err != nil {
		return nil, err
	}
	answers, decoder := map[string]answer{}, json.NewDecoder(strings.NewReader(out))
	for _, name := range names {
		var a answer
		if err := decoder.Decode(&a); err != nil {
			return nil, fmt.Errorf("the answer about %q: %w", name, err)
		}
		answers[name] = a
	}
	return compare(column, rows, answers), nil
}

func readLabels(text string) (column string, rows [][]string, _ error) {
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
	header := strings.Split(strings.TrimPrefix(lines[0], "\ufeff"), "\t")
	if !slices.Contains([]string{"name affordance label", "name goal label", "name synset"}, strings.Join(header, " ")) || len(header) < 2 {
		return "", nil, fmt.Errorf("1: the header is %.60q, and not one of labelled names", lines[0])
	}
	for i, line := range lines[1:] {
		row := strings.Split(line, "\t")
		if len(row) != len(header) || len(row) == 3 && row[2] != "0" && row[2] != "1" {
			return "", nil, fmt.Errorf("%d: a row has %d fields, and a label is 0 or 1", i+2, len(header))
		}
		rows = append(rows, row)
	}
	return header[1], rows, nil
}

func compare(column string, rows [][]string, answers map[string]answer) (all []judgement) {
	index := map[string]int{}
	for _, row := range rows {
		name, a := row[0], answers[row[0]]
		if column == "synset" {
			if _, seen := index[name]; !seen {
				index[name], all = len(all), append(all, judgement{name: name, truth: true})
			}
			all[index[name]].said = all[index[name]].said || a.Concept.ID == row[1]
			continue
		}
		j, verbs := judgement{name: name, truth: row[2] == "1"}, a.Affordances
		if column == "goal" {
			verbs = a.Goals
		}
		for _, verb := range verbs {
			if verb.Action+verb.Goal == row[1] {
				j.said, j.score = verb.Suggested, verb.Score
			}
		}
		all = append(all, j)
	}
	return all
}

// scoreOf gives F1, or for senses the share that was found, and the number of names.
func scoreOf(all []judgement, third string, senses bool) (score, count float64) {
	var hits, errs float64
	names := map[string]bool{}
	for _, j := range all {
		if third != "whole" && unseen(j.name) != (third == "unseen") {
			continue
		}
		if names[j.name] = true; j.truth != j.said {
			errs++
		} else if j.truth {
			hits++
		}
	}
	if !senses {
		hits *= 2
	}
	return hits / (hits + errs), float64(len(names))
}

// calibration counts the unseen pairs by their scores, and the share of each band that is true.
func calibration(all []judgement) (byBand []figure.Values) {
	for range bands {
		byBand = append(byBand, figure.Values{"pairs": 0, "true": 0})
	}
	for _, j := range all {
		if unseen(j.name) {
			band := len(bands) - 1
			for band > 0 && j.score < bands[band] {
				band--
			}
			if byBand[band]["pairs"]++; j.truth {
				byBand[band]["true"]++
			}
		}
	}
	for _, v := range byBand {
		v["percent"] = math.Round(100 * v["true"] / max(1, v["pairs"]))
	}
	return byBand
}

// scores has figures named as "seed/things", with a unit for each third.
func (s *session) scores() {
	for _, knowledge := range []string{seedAlone, withConceptNet} {
		var pairs []judgement
		mean, lowest := figure.Values{}, figure.Values{}
		for i, set := range labelSets {
			all, err := s.judge(knowledge, set)
			if err != nil {
				s.fail(err)
				return
			}
			for _, third := range thirds {
				score, names := scoreOf(all, third, set.file == "things.senses")
				s.set(knowledge+"/"+set.file, figure.Values{third: score, third + "-names": names})
				if i < len(affordanceSets) {
					if mean[third] += score / float64(len(affordanceSets)); i == 0 || score < lowest[third] {
						lowest[third] = score
					}
				}
			}
			if i < len(affordanceSets) {
				pairs = append(pairs, all...)
			}
		}
		s.set(knowledge+"/mean", mean)
		s.set(knowledge+"/lowest", lowest)
		for band, v := range calibration(pairs) {
			s.set(fmt.Sprint(knowledge, "/band", band), v)
		}
	}
	gap := 0.0
	for _, name := range []string{"/mean", "/lowest", "/things.senses", "/roles"} {
		gap = max(gap, s.values[withConceptNet+name]["whole"]-s.values[seedAlone+name]["whole"])
	}
	s.set("gap", figure.Values{"whole": gap})
}

func scoreRows() []row {
	target := func(what, set string, least float64) row {
		return scoreTargets.row("conceptnet/"+set, what, "{whole}; unseen third {unseen}", "The seed alone: {seed/"+set+" whole}", atLeast("whole", least, ""))
	}
	rows := []row{
		target("Mean F1 of the five sets of affordances, with ConceptNet", "mean", 0.82),
		target("The lowest F1 of the five", "lowest", 0.66),
		target("Share of senses that are right", "things.senses", 0.88),
		target("F1 of roles' goals", "roles", 0.85),
		scoreTargets.row("gap", "The most that one of those four loses with the seed alone", "{whole}", "", atMost("whole", 0.03, "")),
		scoreTargets.row("conceptnet/band5", "Unseen pairs scored from 0.85 to 0.95 that are right", "{percent}%", "The seed alone: {seed/band5 percent}%", about(atLeast("percent", 90, "%"))),
	}
	for _, set := range slices.Insert(slices.Clone(labelSets), len(affordanceSets), labelSet{"mean", "Mean of the five"}) {
		cells := []string{set.title, "{tuned-names} / {unseen-names}"}
		if set.file == "mean" {
			cells[1] = ""
		}
		for _, third := range thirds {
			cells = append(cells, fmt.Sprintf("{%s} / {conceptnet/%s %[1]s}", third, set.file))
		}
		rows = append(rows, row{table: scoreSets, from: "seed/" + set.file, cells: cells})
	}
	for i, start := range bands {
		title := fmt.Sprint(start, " to ", append(bands[1:len(bands):len(bands)], 1)[i])
		other := fmt.Sprint("conceptnet/band", i)
		rows = append(rows, row{table: scoreBands, from: fmt.Sprint("seed/band", i), cells: []string{title, "{pairs}", "{percent}%", "{" + other + " pairs}", "{" + other + " percent}%"}})
	}
	return rows
}
