package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const (
	greedyDir   = "results/tuning"
	greedyRules = "game: clock\ngrid: {cards: 50}\nreuse: true\nsandbox: off\nopponents: [{name: opponent, run: [./greedy], env: {STEERED: 70, BLIND: 40, KEPT: 30}}]\n"
	greedyEntry = "- {name: %s, run: [./greedy], env: {STEERED: %d, BLIND: %d, KEPT: %d}%s}\n"
	greedyTune  = ", tune: {STEERED: {min: 0, max: 100}, BLIND: {min: 0, max: 100}, KEPT: {min: 0, max: 50}}"
)

// greedy tunes the sample's three constants under five seeds, and then plays
// the choices on other deals, beside the shipped values and a grid search's.
func greedy() {
	must(os.MkdirAll(greedyDir, 0o777))
	run(".", "go", "build", "-o", greedyDir+"/judge", "./judge")
	run(".", "go", "build", "-buildvcs=false", "-o", greedyDir+"/greedy", "./judge/scripts/tuning/greedy")
	shipped := fmt.Sprintf(greedyEntry, "shipped", 70, 40, 30, greedyTune)
	write("tune.yaml", greedyRules+"bots:\n"+shipped)
	// The builtin must score just as the copy does with the shipped values.
	bots := "- builtin: greedy\n" + shipped + fmt.Sprintf(greedyEntry, "grid-search", 55, 50, 30, "")
	for seed := *first; seed < *first+5; seed++ {
		var result struct {
			Best    struct{ Steered, Blind, Kept int }
			Verdict string
		}
		must(json.Unmarshal(run(greedyDir, "./judge", "tune", "tune.yaml", "shipped", "--games", "10000", "--json", "--seed", fmt.Sprint(seed)), &result))
		fmt.Printf("seed %d: %+v\n", seed, result)
		bots += fmt.Sprintf(greedyEntry, fmt.Sprint("seed-", seed), result.Best.Steered, result.Best.Blind, result.Best.Kept, "")
	}
	write("other.yaml", greedyRules+"seed: other deals\ndeals: 10000\nseatings: rotate\nbots:\n"+bots)
	fmt.Printf("%s", run(greedyDir, "./judge", "run", "other.yaml"))
}

func write(name, content string) {
	must(os.WriteFile(filepath.Join(greedyDir, name), []byte(content), 0o666))
}

func run(dir, program string, arguments ...string) []byte {
	cmd := exec.Command(program, arguments...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	output, err := cmd.Output()
	must(err)
	return output
}
