package tables

import (
	"strings"

	"github.com/mattn/go-runewidth"

	"botarena/judge/internal/stats"
	"botarena/judge/internal/text"
)

// A Grid lines up rows of text in a terminal.
type Grid struct {
	left []bool
	rows [][]string
}

// NewGrid starts a grid. Columns are aligned to the right, but for those whose
// heading starts with "<", which is not shown.
func NewGrid(headings ...string) *Grid {
	g := &Grid{left: make([]bool, len(headings))}
	shown := make([]string, len(headings))
	for i, heading := range headings {
		shown[i], g.left[i] = strings.CutPrefix(heading, "<")
	}
	g.Add(shown...)
	return g
}

// Add appends a row, which may be short. Its cells are made safe to print.
func (g *Grid) Add(cells ...string) {
	row := make([]string, len(g.left))
	for i, cell := range cells {
		row[i] = text.Line(cell)
	}
	g.rows = append(g.rows, row)
}

// String is the grid, indented, without the columns that have only a heading.
func (g *Grid) String() string {
	// Not the locale's idea of width, so that output is the same everywhere.
	measure := runewidth.Condition{StrictEmojiNeutral: true}
	widths := make([]int, len(g.left))
	for column := range widths {
		for _, row := range g.rows[1:] {
			widths[column] = max(widths[column], measure.StringWidth(row[column]))
		}
		if widths[column] > 0 {
			widths[column] = max(widths[column], measure.StringWidth(g.rows[0][column]))
		}
	}
	var out strings.Builder
	for _, row := range g.rows {
		line := ""
		for column, width := range widths {
			switch {
			case width == 0:
			case g.left[column]:
				line += "  " + measure.FillRight(row[column], width)
			default:
				line += "  " + measure.FillLeft(row[column], width)
			}
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return out.String()
}

// Intervals writes intervals as "low to high", padded so that they line up in
// a column aligned to the right. One that is not Bounded is empty.
func Intervals(estimates []stats.Estimate, format func(float64) string) []string {
	width := 0
	for _, e := range estimates {
		if e.Bounded {
			width = max(width, len(format(e.High)))
		}
	}
	cells := make([]string, len(estimates))
	for i, e := range estimates {
		if high := format(e.High); e.Bounded {
			cells[i] = format(e.Low) + " to " + strings.Repeat(" ", width-len(high)) + high
		}
	}
	return cells
}

// Signed is Decimal for a change: a gain has a plus sign.
func Signed(x float64) string {
	s := Decimal(x)
	if x > 0 && s != "0.000" {
		return "+" + s
	}
	return s
}
