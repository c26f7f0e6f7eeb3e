package report_test

import (
	"io"
	"path/filepath"
	"testing"

	"botarena/judge/internal/report"
	"botarena/judge/internal/stats"
	"botarena/judge/internal/store"
)

func TestChartsPageDrawsWhatItIsGiven(t *testing.T) {
	around := func(y float64) stats.Estimate {
		return stats.Estimate{Value: y, Low: y - 1, High: y + 1, Bounded: true}
	}
	points := []report.Point{{X: 0, Y: around(3)}, {X: 1, Y: stats.Estimate{Value: 5}}}
	path := filepath.Join(t.TempDir(), "charts.html")
	check(t, store.WriteFile(path, func(w io.Writer) error {
		return report.WriteCharts(w, report.Charts{Title: "<b>Tuning", Sections: []report.Section{
			{Title: "Plots", Charts: []report.Chart{
				{X: "WAIT", Y: "score", Series: []report.Series{{Points: points, Scatter: true, Fit: []report.Point{{X: 0, Y: around(2)}, {X: 9, Y: around(6)}}}}},
				{X: "MODE", Y: "score", Labels: []string{"<fast>", "deep"}, Series: []report.Series{{Name: "a", Points: points}, {Name: "b"}}},
				{X: "empty"},
			}},
			{Title: "Teams", Table: &report.Table{Columns: []string{"Place", "Team", "Score", "Games"}, Rows: [][]any{
				{report.Place{Place: 1, Unclear: true}, "<i>ada", around(7), 1200}, {nil, "bo", nil, 3},
			}}},
		}})
	}))
	tab := openTab(t, path, "")
	tab.expect("h1, h2", "<b>Tuning Plots Teams")
	tab.expectCount(".series polygon", 1)
	tab.expectCount(".series .shape", 4)
	tab.expect(".chart:nth-child(2) text.x", "MODE <fast> deep")
	tab.expect("tbody td:not(.bars)", "1≈ <i>ada 7.00\n6.00 to 8.00 1,200 – bo – 3")
}
