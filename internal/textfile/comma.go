package textfile

import (
	"encoding/csv"
	"regexp"
	"strings"
)

var (
	decimalComma   = regexp.MustCompile(`^[-+]?\d+,\d+([^\d.,][^,]*)?$`)
	thousandsComma = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}(\D|$)`)
)

// DecimalPoint gives a point to one number with a decimal comma, such as "1,5" or "1,5 kg".
// It leaves other text as it is, also "1,500", whose comma may mark thousands.
func DecimalPoint(number string) string {
	if strings.Contains(number, ",") && decimalComma.MatchString(number) && !thousandsComma.MatchString(number) {
		return strings.Replace(number, ",", ".", 1)
	}
	return number
}

// Cells reads a line as a spreadsheet's row, less the empty cells at its end.
func Cells(line string, separator rune) []string {
	r := csv.NewReader(strings.NewReader(line))
	r.Comma, r.LazyQuotes, r.TrimLeadingSpace = separator, true, separator != '\t'
	cells, _ := r.Read() // With lazy quotes only an empty line fails, and has no cells.
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}
