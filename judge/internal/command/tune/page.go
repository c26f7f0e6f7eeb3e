package tune

import (
	"math"
	"strconv"

	"botarena/judge/internal/command/tune/search"
	"botarena/judge/internal/report"
	"botarena/judge/internal/stats"
)

func newChart(p search.Parameter, effect search.Effect, choice int) report.Chart {
	chart := report.Chart{X: p.Name, Y: "points a game, against the choice"}
	x := func(value int) float64 {
		if !p.Ordered {
			return float64(value)
		}
		number, _ := strconv.ParseFloat(p.Values[value], 64) // the search wrote it
		return number
	}
	var curve []report.Point
	for _, point := range effect.Curve {
		curve = append(curve, report.Point{X: x(point.Value), Y: stats.Estimate{Value: point.Gain, Low: point.Low, High: point.High, Bounded: true}})
	}
	estimate := report.Series{Name: "estimate", Fit: curve}
	if !p.Ordered {
		chart.Labels, estimate = p.Values, report.Series{Name: "estimate", Points: curve, Scatter: true}
	}
	chart.Series = []report.Series{estimate, {Name: "choice", Points: []report.Point{{X: x(choice)}}, Scatter: true}}
	return chart
}

func (r *Result) charts() report.Charts {
	table := &report.Table{Columns: []string{"parameter", "start", "choice", "effect", "finding"}}
	plots := report.Section{
		Title: "Score against each parameter",
		Note:  "The search's estimate and its 95% range, with the other parameters as chosen. Values that are likely to crash the bot are left out.",
	}
	for _, p := range r.Parameters {
		table.Rows = append(table.Rows, []any{p.Name, r.startOf(p), string(r.Tested[p.Name]), math.Round(p.Effect*1000) / 1000, p.finding()})
		plots.Charts = append(plots.Charts, p.chart)
	}
	return report.Charts{
		Title: "Tuning " + r.Bot, Facts: append([]string{r.heading()}, r.conclusion()...), Notices: r.notices(),
		Sections: []report.Section{{Title: "The choice", Note: effectNote, Table: table}, plots},
	}
}
