// Simulate measures the statistics against known truths, by drawing deals from
// runs of real bots and putting them through the code that makes the tables.
// scripts/simulate-statistics.sh plays those runs, and then starts it. Without the
// runs' folder, it measures only the shapes of game, whose scores are invented.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"botarena/judge/internal/game/seed"
)

// variants are runs in which "mine" is the greedy sample with one small edit.
var variants = []string{"steered-65", "blind-35", "keeps-8", "keeps-6"}

func main() {
	log.SetFlags(0)
	hardTables()
	calibrateShapes()
	inventedVerdicts()
	if len(os.Args) < 2 {
		return
	}
	pools := map[string][]*pool{}
	for _, name := range append([]string{"unchanged", "cards", "memory"}, variants...) {
		cells, err := readPools(filepath.Join(os.Args[1], name))
		if err != nil {
			log.Fatal(err)
		}
		pools[name] = cells
	}
	base, cards := pools["unchanged"][0], pools["cards"]
	var edited []*pool
	for _, name := range variants {
		edited = append(edited, pools[name][0])
	}
	coverage([]*pool{cards[0], cards[1], base, cards[2], pools["memory"][0]})
	falseClaims(base, cards[0], edited[0])
	falseVerdicts(base, cards[0], edited[0])
	savings(base, edited)
}

// stream gives each experiment random numbers of its own.
func stream(labels ...any) *rand.Rand {
	return rand.New(rand.NewChaCha8(seed.Derive(fmt.Sprint(labels...))))
}

// rate is how often trial comes out true.
func rate(trials int, trial func() bool) string {
	count := 0
	for range trials {
		if trial() {
			count++
		}
	}
	return percent(count, trials)
}

func percent(count, of int) string { return fmt.Sprintf("%.1f%%", 100*float64(count)/float64(of)) }

// table starts a Markdown table.
func table(title string, headings ...string) {
	fmt.Printf("\n%s\n\n", title)
	row(headings...)
	fmt.Println(strings.Repeat("| --- ", len(headings)) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
