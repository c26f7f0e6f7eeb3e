package main

import (
	"fmt"
	"slices"

	"botarena/judge/internal/setup"
	"botarena/judge/internal/standings"
)

const shapeTrials, shapeDeals = 2000, 30

// calibrateShapes measures intervals between bots of unequal skill, and marks
// between equal ones, in each shape of game.
func calibrateShapes() {
	table(fmt.Sprintf("Shapes, in %d runs of %d deals each", shapeTrials, shapeDeals),
		"shape", "mean score", "head-to-head", "rating", "false gap in a cell", "false gap in ratings")
	for _, sh := range shapes {
		cells := append([]string{sh.name}, sh.play(false).coverage(shapeDeals, shapeTrials)...)
		row(append(cells, sh.play(true).falseGaps()...)...)
	}
	class := shape{"18 equal bots, `lineups: 6`", 3, 18, func(s *setup.Setup) { s.Lineups = 6 }}
	row(append([]string{class.name, "", "", ""}, class.play(true).falseGaps()...)...)
}

// falseGaps is how often a run leaves any neighbours unmarked, in its last cell
// and overall.
func (p *pool) falseGaps() []string {
	var inCell, overall int
	random := stream("false gaps", p.name)
	for range shapeTrials {
		summary := p.summarize(p.draw(random, shapeDeals))
		if slices.ContainsFunc(summary.Cells[len(summary.Cells)-1].Standings, func(s standings.Standing) bool { return isClear(s.Lead) }) {
			inCell++
		}
		if slices.ContainsFunc(summary.Ratings, func(r standings.Rating) bool { return isClear(r.Lead) }) {
			overall++
		}
	}
	return []string{percent(inCell, shapeTrials), percent(overall, shapeTrials)}
}

func isClear(lead *standings.Lead) bool { return lead != nil && lead.Clear }
