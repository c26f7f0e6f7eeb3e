#!/bin/sh
# Measures how often the judge's intervals and verdicts are right, and prints
# the tables in docs/measurements.md. Everything is seeded.
#
# Usage: scripts/simulate-statistics.sh [DIR]
#
# Real bots first play a pool of deals into DIR (results/simulation), which
# takes some minutes and resumes. Trials then draw deals from that pool, so the
# truth is known: it is the pool's own figure.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:-$root/results/simulation}"
cd "${1:-$root/results/simulation}"
go build -C "$root" -o "$PWD/judge" ./judge

# play NAME GAME DEALS GRID BOTS
play() {
	printf 'game: %s\ndeals: %s\ngrid: {%s}\nbots: [%s]\nseatings: rotate\nreuse: true\nsandbox: off\n' \
		"$2" "$3" "$4" "$5" >"$1.yaml"
	./judge run "$1.yaml" --out "runs/$1" >/dev/null
}

rm -rf starter
./judge init starter >/dev/null

# variant NAME EDIT plays the greedy starter, edited by sed, as the bot "mine".
variant() {
	mkdir -p "src/$1"
	cp starter/starter-bots/go/main.go "src/$1/"
	sed "$2" starter/starter-bots/go/strategy.go >"src/$1/strategy.go"
	if [ -n "$2" ] && cmp -s "src/$1/strategy.go" starter/starter-bots/go/strategy.go; then
		echo "the edit for $1 no longer fits the greedy sample" >&2
		exit 1
	fi
	go build -trimpath -o "$1" "src/$1/main.go" "src/$1/strategy.go"
	# Go would take the sources for packages of this module.
	rm -r src
	play "$1" clock 4000 'cards: 10' "{name: mine, run: [./$1]}, builtin: greedy, builtin: random"
}

variant unchanged ''
variant steered-65 's/chanceSteered = 70/chanceSteered = 65/'
variant blind-35 's/chanceBlind   = 40/chanceBlind   = 35/'
variant keeps-8 's/maxKept = 30/maxKept = 8/'
variant keeps-6 's/maxKept = 30/maxKept = 6/'
play cards clock 1500 'cards: [1, 3, 50]' '{name: mine, builtin: greedy}, builtin: greedy, builtin: random'
play memory memory 1500 'pairs: 4' '{name: mine, builtin: random}, builtin: champion'

go run -C "$root" ./judge/scripts/simulate "$PWD/runs"
