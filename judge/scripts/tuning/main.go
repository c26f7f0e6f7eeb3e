// Tuning measures judge tune, and prints the figures in docs/tuning.md.
// Everything is seeded. Run it from the repository's root:
//
//	go run ./judge/scripts/tuning [-seeds N] [-first N] gaps|verdicts|greedy
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"botarena/judge/internal/command/compare"
)

var (
	seeds = flag.Int("seeds", 20, "invented games of each kind")
	first = flag.Int("first", 1, "the first seed; try changes to the method on others than the docs'")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	part := map[string]func(){"gaps": gaps, "verdicts": verdicts, "greedy": greedy}[flag.Arg(0)]
	if part == nil {
		log.Fatal("say what to measure: gaps, verdicts or greedy")
	}
	part()
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// gaps prints the mean share of the gap that each method closes, with its standard error.
func gaps() {
	fmt.Println("| game | parameters | `judge tune` | SPSA | random search |\n| --- | --- | --- | --- | --- |")
	tune := func(g *invented, games int) []float64 {
		x, _ := g.tune(games)
		return x
	}
	for _, shape := range shapes {
		for _, size := range []int{2, 4, 8} {
			measure := func(m method, first int) (mean, standardError float64) {
				var shares []float64
				for number := range *seeds {
					g := invent(shape, size, first+number)
					shares = append(shares, 100*g.closed(m(g, 4000)))
				}
				mean, deviation := stat.MeanStdDev(shares, nil)
				return mean, stat.StdErr(deviation, float64(*seeds))
			}
			fmt.Printf("| %s | %d |", shape, size)
			// A baseline gets whichever of its versions does best on these very games.
			for _, versions := range [][]method{{tune}, spsas(), randomSearches()} {
				var results [][2]float64
				for _, m := range versions {
					mean, standardError := measure(m, *first)
					results = append(results, [2]float64{mean, standardError})
				}
				best := slices.MaxFunc(results, func(a, b [2]float64) int { return slices.Compare(a[:], b[:]) })
				fmt.Printf(" %.1f ± %.1f |", best[0], best[1])
			}
			fmt.Println()
		}
	}
}

// verdicts prints how often the verdict is better where all settings are equal.
func verdicts() {
	for _, c := range []struct {
		name         string
		games, times int
		noise        func(*rand.Rand) float64
	}{
		{"normal", 40, 50, (*rand.Rand).NormFloat64},
		{"skewed", 100, 50, (*rand.Rand).ExpFloat64},
		{"normal", 4000, 10, (*rand.Rand).NormFloat64},
	} {
		better, trials := 0, c.times**seeds
		for number := range trials {
			g := invent("bowl", 2, *first+number)
			g.loss, g.noise = func([]float64) float64 { return 0 }, c.noise
			if _, test := g.tune(c.games); test.Verdict == compare.Better {
				better++
			}
		}
		fmt.Printf("%s noise, %d games: better in %d of %d\n", c.name, c.games, better, trials)
	}
}
