package text

import (
	"fmt"
	"strconv"
	"strings"
)

// Number writes n with commas, as 205,320.
func Number[N int | int64](n N) string { return Group(strconv.FormatInt(int64(n), 10)) }

// Group puts commas into a whole number's digits.
func Group(digits string) string {
	first := len(digits) - len(strings.TrimPrefix(digits, "-"))
	for i := len(digits) - 3; i > first; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count writes "1 game" or "1,200 games".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Or writes "a, b or c".
func Or(items []string) string { return list(items, " or ") }

// And writes "a, b and c".
func And(items []string) string { return list(items, " and ") }

// AtMost shortens a list to most items, of which the last counts the rest: "3 more".
func AtMost(most int, items []string) []string {
	if len(items) <= most {
		return items
	}
	return append(items[:most-1:most-1], Number(len(items)-most+1)+" more")
}

func list(items []string, conjunction string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + conjunction + items[last]
}

// Bytes writes a size in the largest binary unit that it reaches.
func Bytes(n int64) string {
	size, unit := float64(n), "B"
	for _, larger := range []string{"KiB", "MiB", "GiB", "TiB"} {
		if size >= 1024 {
			size, unit = size/1024, larger
		}
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", size), ".0") + " " + unit
}

// Decimal writes an average with three decimals, and never as -0.000.
func Decimal(x float64) string {
	if s := strconv.FormatFloat(x, 'f', 3, 64); s != "-0.000" {
		return s
	}
	return "0.000"
}

// Signed is Decimal for a change: a gain has a plus sign.
func Signed(x float64) string {
	s := Decimal(x)
	if x > 0 && s != "0.000" {
		return "+" + s
	}
	return s
}

// Over writes a size and the limit that it passes, exactly if both would round alike.
func Over(size, limit int64) string {
	if Bytes(size) == Bytes(limit) {
		return fmt.Sprintf("%s, and the limit is %s (%s)", Count(size, "byte"), Number(limit), Bytes(limit))
	}
	return Bytes(size) + ", and the limit is " + Bytes(limit)
}
