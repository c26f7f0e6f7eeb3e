package builtin

import (
	"encoding/json"
	"fmt"
	"hash"
	"hash/crc32"
	"maps"
	"os"
	"os/exec"
	"path"
	"strings"
	"testing"

	"botarena/judge/internal/game"
	"botarena/judge/internal/game/seed"
	"botarena/judge/internal/games"
	"botarena/judge/internal/record"
)

// released holds each builtin's version and a checksum of its replies, as the
// judge that first shipped it gave them. Add lines, and never change one.
var released = map[string]string{
	"clock champion":      "c5003de2f5141e61 dec29d8e",
	"clock greedy":        "a85acb66ba3c4e4d 4c1793e9",
	"clock random":        "95435b671b56231e 29513a03",
	"four-cards champion": "2cca4e3bd3e08866 37cbec87",
	"four-cards random":   "15662a05f76388c2 a4e9a2f3",
	"memory all-pairs":    "5e19826b51eed92d c5505268",
	"memory champion":     "cf10fd8c2543f121 8fa27634",
	"memory random":       "db4b8cf834edd8ab c9e25c9d",
	"memory two-rounds":   "3d47da328135ffc4 17a8e829",
}

// cells reach each size at which a builtin changes its ways.
var cells = map[string][]game.Params{
	"clock":      {{"cards": "1"}, {"cards": "3"}, {"cards": "10"}, {"cards": "50"}, {"cards": "300"}, {"cards": "3000"}},
	"four-cards": {{"cards": "2"}, {"cards": "3"}, {"cards": "4"}, {"cards": "4", "goal": `"same"`}, {"cards": "8", "max_moves": "300"}},
	"memory":     {{"pairs": "1"}, {"pairs": "3"}, {"pairs": "5"}, {"pairs": "25"}},
}

// TestMain lets the test's own program be a builtin, as the judge can.
func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "builtin" {
		bot, _ := Lookup(os.Args[2], os.Args[3])
		bot.Main()
		return
	}
	m.Run()
}

func TestBuiltinsKeepTheirVersionsAndTheirPlay(t *testing.T) {
	if len(registry) != len(released) {
		t.Errorf("there are %d builtins, and %d are recorded", len(registry), len(released))
	}
	for _, e := range registry {
		name := e.game + " " + e.kind
		t.Run(name, func(t *testing.T) {
			sum := checksum(t, e.game, os.Args[0], "builtin", e.game, e.kind)
			if got := e.bot.Version + " " + sum; got != released[name] {
				t.Errorf("got %q, want %q: a new way of playing needs a new kind", got, released[name])
			}
			if e.kind == "champion" && e.game == "clock" {
				return // slow, and TestChampionPlaysAlikeEverywhere builds it
			}
			program := buildSample(t, strings.TrimPrefix(path.Join(e.game, e.kind), "clock/"))
			if checksum(t, e.game, program) != sum {
				t.Error("the sample's own program plays differently")
			}
		})
	}
}

// checksum plays a deal of each cell, with the command in every seat.
func checksum(t *testing.T, name string, command ...string) string {
	rules := games.Lookup(name)
	spec, tab := rules.Spec(), table{t: t, sum: crc32.NewIEEE()}
	for range spec.Seats {
		tab.seats = append(tab.seats, launch(t, exec.Command(command[0], command[1:]...)))
	}
	for i, cell := range append([]game.Params{nil}, cells[name]...) {
		deal := game.Deal{Number: i + 1, Params: spec.Defaults(), Seed: seed.Derive("golden", fmt.Sprint(i))}
		maps.Copy(deal.Params, cell)
		for seat := range tab.seats {
			tab.Ask(game.Request{Seat: seat, Message: record.StartLine(spec, deal, seat)})
		}
		if _, err := rules.Play(deal, tab); err != nil {
			t.Fatal(err)
		}
	}
	return fmt.Sprintf("%08x", tab.sum.Sum32())
}

// A table adds every reply, byte for byte, to its sum.
type table struct {
	t     *testing.T
	seats []player
	sum   hash.Hash32
}

func (tab table) Ask(requests ...game.Request) ([]game.Reply, error) {
	replies := make([]game.Reply, len(requests))
	for i, request := range requests {
		var line json.RawMessage
		p := tab.seats[request.Seat]
		if p.in.Encode(json.RawMessage(request.Message)) != nil || p.out.Decode(&line) != nil || json.Unmarshal(line, &replies[i]) != nil {
			tab.t.Fatalf("no reply to %.200s", request.Message)
		}
		tab.sum.Write(line)
	}
	return replies, nil
}

func (tab table) Retire(_ int, fault *game.Fault) { tab.t.Fatal(fault.What) }
