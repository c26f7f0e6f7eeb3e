// Tuning measures judge tune, and prints the figures in docs/measurements.md.
// Everything is seeded. Run it from the repository's root:
//
//	go run ./judge/scripts/tuning [-seeds N] [-first N] gaps|greedy
package main

import (
	"flag"
	"fmt"
	"log"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"
)

var (
	seeds = flag.Int("seeds", 10, "invented games of each kind")
	first = flag.Int("first", 1, "the first seed; try changes to the method on others than the docs'")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	part := map[string]func(){"gaps": gaps, "greedy": greedy}[flag.Arg(0)]
	if part == nil {
		log.Fatal("say what to measure: gaps or greedy")
	}
	part()
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// each measures some seeds, on all cores.
func each(count int, measure func(seed int) float64) []float64 {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	results := make([]float64, count)
	for i := range results {
		group.Go(func() error {
			results[i] = measure(*first + i)
			return nil
		})
	}
	must(group.Wait())
	return results
}

// gaps prints the mean share of the gap that each method closes, with its standard error.
func gaps() {
	fmt.Println("| game | parameters | `judge tune` | SPSA | random search |\n| --- | --- | --- | --- | --- |")
	for _, shape := range shapes {
		for _, size := range []int{2, 4, 8} {
			measure := func(m method) (mean, standardError float64) {
				mean, deviation := stat.MeanStdDev(each(*seeds, func(number int) float64 {
					g := invent(shape, size, number)
					return 100 * g.closed(m(g, 4000))
				}), nil)
				return mean, stat.StdErr(deviation, float64(*seeds))
			}
			fmt.Printf("| %s | %d |", shape, size)
			// A baseline gets whichever of its versions does best on these very games.
			for _, versions := range [][]method{{(*invented).tune}, spsas(), randomSearches()} {
				var results [][2]float64
				for _, m := range versions {
					mean, standardError := measure(m)
					results = append(results, [2]float64{mean, standardError})
				}
				best := slices.MaxFunc(results, func(a, b [2]float64) int { return slices.Compare(a[:], b[:]) })
				fmt.Printf(" %.1f ± %.1f |", best[0], best[1])
			}
			fmt.Println()
		}
	}
}
