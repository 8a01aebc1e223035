package textfile

import (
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
