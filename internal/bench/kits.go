package main

// kits has each kit's title, and what the test of their levels calls it.
var kits = []struct{ title, name string }{
	{"KayKit Restaurant Bits", "KayKit-Restaurant"}, {"KayKit Dungeon Remastered", "KayKit-Dungeon"},
	{"KayKit Adventurers", "KayKit-Character"}, {"KayKit Furniture Bits", "KayKit-Furniture"}, {"pmndrs market", "market-assets"},
	{"Quaternius, a sample", "quaternius"}, {"VirtualHome, a sample", "virtualhome"}, {"Kenney, a sample", "kenney"},
}

func (s *session) coverage() {
	counts := map[string]string{}
	for _, kit := range kits {
		counts[kit.name+"-props"] = kit.name + `: something to do with \d+ of (\d+) props`
		counts[kit.name+"-percent"] = kit.name + `: something to do with .* or (\d+)%`
	}
	s.tests("kits", "./fixtures", "^TestLevelsOfRealKits$", counts, "-kits", s.paths["kits"])
}

func kitRows() (rows []row) {
	for _, kit := range kits {
		rows = append(rows, row{table: kitTable, from: "kits", cells: []string{kit.title, "{" + kit.name + "-props}", "{" + kit.name + "-percent}%"}})
	}
	return rows
}
