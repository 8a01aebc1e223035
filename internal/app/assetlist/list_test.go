package assetlist

import (
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/internal/base/textfile/texttest"
)

var lists = []struct{ file, column, text, want string }{
	{"n.txt", "", "\n chair \n\nCafé table", "chair|Café table"},
	{"n.txt", "", "Asset Name\nchair\nname\n", "chair|name"},
	{"n.txt", "", "\nName\n----\nchair\n", "chair"},
	{"n.txt", "", "file\nchair\n", "file|chair"},
	{"n.txt", "", "\"C:\\My Kit\\chair.fbx\"\n12\" pizza\n\"big\" \"cup\"\n", `C:\My Kit\chair.fbx|12" pizza|"big" "cup"`},
	{"n.txt", "", "model, wooden\nbox, small\n", "model, wooden|box, small"},
	{"n.txt", "", "chair\nrope,1,5m\n", "chair|rope,1,5m"},
	{"n.txt", "", "\tchair\ncup\t\n", "chair|cup"},
	{"n.txt", "", "id,Name,size\n1,chair,2\n2,\"box, small\",3\n", "chair|box, small"},
	{"n.txt", "", "Path\tTris\nprops/chair.fbx\t12\n", "props/chair.fbx"},
	{"N.CSV", "", "Tavern kit;;\n;;\nSize;FILE_NAME;Notes\n1,5;chair;\"two\nlines\"\n;;\n2,5;cup\n", "chair|cup"},
	{"n.csv", "", "Tavern kit, by name\nid,name,size\n1,chair,2\n", "chair"},
	{"n.csv", "", "sep=|\nid|name\n1|chair\n", "chair"},
	{"n.csv", "", "path, name\nprops, \"chair\"\n", "chair"},
	{"n.csv", "", "name\n\"box, small\"\nsalt; fine\n", "box, small|salt; fine"},
	{"n.csv", "", ",chair,\n,cup,\n", "chair|cup"},
	{"n.tsv", "", "box, small\ncup, big\n", "box, small|cup, big"},
	{"n.csv", "2", "1,chair\n2,cup\n", "chair|cup"},
	{"n.csv", "1", "path,name\nchair,x\n", "chair"},
	{"n.csv", "modèle", "name;Mode\u0300le\nx;chair\n", "chair"},
	{"n.txt", "Objekt", "OBJEKT\nchair\n", "chair"},
	{"n.csv", "", "name;size\nchair;1\nname;size\ncup;2\n", "chair|cup"},
	{"n.json", "", "[\n \"chair\",\n \"box, small\"\n]\n", "chair|box, small"},
	{"n.txt", "", "[old] chair\ncup\n", "[old] chair|cup"},
	{"n.txt", "", "```text\nchair\n```\n", "chair"},
	{"n.csv", "", "```\nname\nchair\n```\n", "chair"},
	{"n.csv", "", "```csv\nname,size\nchair,1\n```", "chair"},
	{"n.txt", "", "\n``` CSV\nmodel,size\nchair,1\n```\n", "chair"},
	{"n.csv", "2", "~~~\nsep=|\n1|chair\n~~~\n", "chair"},
	{"n.txt", "", "```json\n[\"chair\", \"cup\"]\n```\n", "chair|cup"},
	{"n.txt", "", "```\nchair\n```\n\n```\ncup\n```\n", "chair|cup"},
	{"n.csv", "", "chair\n```\n", "chair"},
	{"n.txt", "", "```\nchair\n```\nAnything else?\n", "n.txt:4:1: the list has a Markdown fence"},
	{"n.md", "", "| Tris | Name |\n|---:|---|\n| 12 | chair |\n", "chair"},
	{"n.txt", "", "\"box, small, red\"\n", "box, small, red"},

	{"n.csv", "", "chair,12\ncup,3\n", `n.csv:1:1: there are several columns, split at ',', and none is headed "name"; give its heading or number with --column`},
	{"n.txt", "", "chair;12\ncup;3\n", "n.txt:1:1: there are several columns, split at ';'"},
	{"n.txt", "", "chair\ncup\t3\n", `n.txt:2:1: there are several columns, split at '\t'`},
	{"n.csv", "", "chair,wood\nitem,iron\n", "n.csv:1:1: there are several columns"},
	{"n.csv", "", "size,name\n1,5,chair\n", "n.csv:2:1: the row has 3 cells and the header 2"},
	{"n.csv", "", "name,notes\nchair,\"open\ncup,\n", "n.csv:2:1: a quote is out of place or not closed"},
	{"n.csv", "mesh", "name,size\nchair,1\n", `n.csv:1:1: no column is headed "mesh"`},
	{"n.csv", "3", "chair,1\n", "n.csv: there are no names in column 3"},
	{"n.txt", "", "\n  Directory: C:\\Kit\n\nMode      LastWriteTime   Length Name\n", "n.txt:4:1: this is a folder's listing"},
	{"n.txt", "", "total 4\n-rw-r--r-- 1 me me 0 Jan 1 chair.fbx\n", "n.txt:2:1: this is a folder's listing"},
	{"n.txt", "", "chair, table, bed\n", "n.txt:1:1: this looks like several names on one line"},
	{"n.json", "", "[\n{\"name\": \"chair\"}]", "n.json:2:1: this is JSON, and no list of names"},
	{"n.txt", "", "Name  Length\n----  ------\nchair  12\n", "n.txt:2:1: this is a folder's listing"},
	{"n.txt", "", "ok\nred\x1b[0m\n", "n.txt:2:4: control character U+001B is not allowed"},
}

func TestListsAsPeopleSaveThem(t *testing.T) {
	for _, c := range lists {
		for form, data := range texttest.Forms(c.text) {
			names, err := Parse(c.file, []byte(data), c.column)
			if got := strings.Join(names, "|"); err == nil && got != c.want || err != nil && !strings.HasPrefix(err.Error(), c.want) {
				t.Errorf("%q as %s gives %q and %v, want %s", c.text, form, got, err, c.want)
				break
			}
		}
	}
}

func TestWhatIsNoList(t *testing.T) {
	for data, want := range map[string]string{
		"ok\ncaf\xe9\n":                   "n:2:4: this is not UTF-8 or UTF-16 text; save the file as UTF-8",
		`{\rtf1 chair}`:                   "n: this is rich text; save it as plain text",
		"PK\x03\x04":                      "n: this is a workbook or an archive; save the sheet as CSV UTF-8",
		strings.Repeat("a", maxName+1):    "n:1:1: the name is longer than 4 KiB",
		strings.Repeat("a", maxLine+1):    "n:1:1: the line is longer than 64 KiB",
		strings.Repeat("a\n", maxNames+1): "n:500001:1: there are more than 500000 names; split the list",
		strings.Repeat(",\n", maxLines+1): "n: there are more than 4000000 lines; split the list, or delete its empty rows",
	} {
		if _, err := Parse("n", []byte(data), ""); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range lists {
		f.Add(c.file, c.column, []byte(c.text))
	}
	f.Fuzz(func(t *testing.T, file, column string, data []byte) {
		names, err := Parse(file, data, column)
		if err != nil {
			if !strings.HasPrefix(err.Error(), file+":") {
				t.Errorf("an error without a place: %v", err)
			}
			return
		}
		// The names come back from a spreadsheet that holds them.
		sheet := "id,name\n"
		for _, name := range names {
			sheet += `1,"` + strings.ReplaceAll(name, `"`, `""`) + "\"\n"
		}
		if again, err := Parse("n.csv", []byte(sheet), ""); err != nil || !slices.Equal(again, names) {
			t.Errorf("%q came back as %q and %v", names, again, err)
		}
	})
}
