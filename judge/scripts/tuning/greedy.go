package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	greedyDir   = "results/tuning"
	greedyRules = "game: clock\ngrid: {cards: 50}\nreuse: true\nsandbox: off\nopponents: [builtin: greedy]\n"
	greedyEntry = "- {name: %s, run: [./greedy], env: {STEERED: %d, BLIND: %d, KEPT: %d}%s}\n"
	greedyTune  = ", tune: {STEERED: {min: 0, max: 100}, BLIND: {min: 0, max: 100}, KEPT: {min: 0, max: 50}}"
)

// greedy tunes the sample's three constants under five seeds, and then plays
// the choices on other deals, beside the shipped values and a grid search's.
func greedy() {
	must(os.MkdirAll(greedyDir, 0o777))
	run(".", "go", "build", "-o", greedyDir+"/judge", "./judge")
	buildGreedy()
	shipped := fmt.Sprintf(greedyEntry, "shipped", 70, 40, 30, greedyTune)
	write("tune.yaml", greedyRules+"bots:\n"+shipped)
	bots := shipped + fmt.Sprintf(greedyEntry, "grid-search", 55, 50, 30, "")
	for seed := *first; seed < *first+5; seed++ {
		var result struct {
			Best    struct{ Steered, Blind, Kept int }
			Verdict string
		}
		must(json.Unmarshal(run(greedyDir, "./judge", "tune", "tune.yaml", "shipped", "--games", "10000", "--json", "--seed", fmt.Sprint(seed)), &result))
		fmt.Printf("seed %d: %+v\n", seed, result)
		bots += fmt.Sprintf(greedyEntry, fmt.Sprint("seed-", seed), result.Best.Steered, result.Best.Blind, result.Best.Kept, "")
	}
	write("other.yaml", greedyRules+"seed: other deals\ndeals: 1500\nseatings: rotate\nbots:\n"+bots)
	fmt.Printf("%s", run(greedyDir, "./judge", "run", "other.yaml"))
}

// buildGreedy builds the sample with its constants read from the environment.
func buildGreedy() {
	read := func(name string) string {
		source, err := os.ReadFile("sample-bots/go/greedy/bot/" + name)
		must(err)
		return strings.Replace(string(source), "package bot\n", "package main\n", 1)
	}
	strategy := read("strategy.go")
	var variables string
	for _, names := range [][2]string{{"chanceSteered", "STEERED"}, {"chanceBlind", "BLIND"}, {"maxKept", "KEPT"}} {
		constant, variable := names[0], names[1]
		line := regexp.MustCompile(`(?m)^\t` + constant + ` += \d+.*\n`).FindString(strategy)
		if line == "" {
			log.Fatalf("the greedy sample no longer has the constant %s", constant)
		}
		strategy = strings.Replace(strategy, line, "", 1)
		variables += fmt.Sprintf("var %s, _ = strconv.Atoi(os.Getenv(%q))\n", constant, variable)
	}
	// Go would take sources in another folder for a package of this module.
	must(os.MkdirAll(greedyDir+"/_source", 0o777))
	write("_source/protocol.go", read("main.go"))
	write("_source/strategy.go", strategy)
	write("_source/main.go", "package main\nimport (\"os\"; \"strconv\")\nfunc main() { Main() }\n"+variables)
	run(greedyDir+"/_source", "go", "build", "-trimpath", "-o", "../greedy", "main.go", "protocol.go", "strategy.go")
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
