package main

import (
	"fmt"
	"slices"
	"strconv"

	"botarena/judge/internal/standings"
	"botarena/judge/internal/stats"
)

const coverageTrials = 5000

// figures picks the subject's mean score, its head-to-head lead and its rating.
func figures(summary *standings.Summary) [3]stats.Estimate {
	cell := summary.Cells[0]
	return [3]stats.Estimate{
		cell.Standings[slices.IndexFunc(cell.Standings, func(s standings.Standing) bool { return s.Bot == subject })].Score,
		cell.HeadToHead[slices.IndexFunc(cell.HeadToHead, func(p standings.Pair) bool { return p.Other == subject })].Lead,
		summary.Ratings[slices.IndexFunc(summary.Ratings, func(r standings.Rating) bool { return r.Bot == subject })].Estimate,
	}
}

func coverage(pools []*pool) {
	sizes := []int{10, 30, 100, 300}
	headings := []string{"games", "figure"}
	for _, size := range sizes {
		headings = append(headings, strconv.Itoa(size)+" deals")
	}
	table(fmt.Sprintf("Intervals that hold the truth, of %d each", coverageTrials), headings...)
	for _, p := range append(pools, largeClass()) {
		truths := figures(summarize(p.setup, 0, p.deals))
		var rows [3][]string
		for _, size := range sizes {
			var held [3]int
			random := stream("coverage", p.name, size)
			for range coverageTrials {
				for i, e := range figures(summarize(p.setup, 0, p.draw(random, size))) {
					if e.Bounded && e.Low <= truths[i].Value && truths[i].Value <= e.High {
						held[i]++
					}
				}
			}
			for i := range rows {
				rows[i] = append(rows[i], percent(held[i], coverageTrials))
			}
		}
		for i, figure := range []string{"mean score", "head-to-head", "rating"} {
			row(append([]string{p.name, figure}, rows[i]...)...)
		}
	}
}
