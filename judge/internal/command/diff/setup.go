package diff

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"botarena/judge/internal/game"
	"botarena/judge/internal/game/seed"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/store"
	"botarena/judge/internal/text"
)

const (
	absent = "absent"
	// hashShown is how much of a hash people need to see that it changed.
	hashShown = 8
)

// settings lists the differences in set-up, leaving out where files are kept.
func settings(runA, runB *store.Run) []Setting {
	a, b := runA.Setup, runB.Setup
	differences := []Setting{}
	note := func(what string, was, is any) {
		if was != is {
			differences = append(differences, Setting{what, fmt.Sprint(was), fmt.Sprint(is)})
		}
	}
	note("game", a.Game.Name, b.Game.Name)
	note("seats", a.Game.Seats, b.Game.Seats)
	note("referee", referee(a), referee(b))
	if a.Seed != b.Seed {
		differences = append(differences, Setting{"seed", seedName(a.Seed, "a phrase"), seedName(b.Seed, "another phrase")})
	}
	note("grid", grid(a), grid(b))
	note("deals", deals(a), deals(b))
	for _, name := range botNames(a, b) {
		note("bot "+name, version(a.Bot(name)), version(b.Bot(name)))
	}
	note("seatings", a.Seatings, b.Seatings)
	note("lineups", lineups(a), lineups(b))
	note("startup limit", a.Limits.Startup, b.Limits.Startup)
	note("move limit", a.Limits.Move, b.Limits.Move)
	note("bank", a.Limits.Bank, b.Limits.Bank)
	note("memory limit", text.Bytes(a.Limits.Memory), text.Bytes(b.Limits.Memory))
	note("sandbox", a.Sandbox, b.Sandbox)
	note("reuse", a.Reuse, b.Reuse)
	note("python", a.Python, b.Python)
	note("share", runA.Shard, runB.Shard)
	note("judge", runA.Version, runB.Version)
	return differences
}

// sameContest reports whether scores from the two setups measure the same thing.
func sameContest(a, b *setup.Setup) bool {
	return referee(a) == referee(b) && a.Limits == b.Limits &&
		slices.EqualFunc(a.Bots, b.Bots, func(x, y *setup.Bot) bool { return x.Name == y.Name && x.Hash == y.Hash })
}

// seedName hides a seed that is not an integer, since it may be a secret.
func seedName(seed, hidden string) string {
	if _, isInteger := new(big.Int).SetString(seed, 10); isInteger {
		return seed
	}
	return hidden
}

func referee(s *setup.Setup) string {
	if s.Referee == nil {
		return "the judge's own"
	}
	return shortHash(s.Referee.Hash)
}

func version(bot *setup.Bot) string {
	if bot == nil {
		return absent
	}
	return shortHash(bot.Hash)
}

func shortHash(hash string) string { return "version " + hash[:min(len(hash), hashShown)] }

func grid(s *setup.Setup) string {
	var axes []string
	for _, param := range s.Game.Params {
		var all []game.Value
		for _, cell := range s.Cells {
			all = append(all, cell[param.Name])
		}
		slices.SortFunc(all, game.Value.Compare)
		var values []string
		for _, value := range slices.Compact(all) {
			values = append(values, value.String())
		}
		axes = append(axes, param.Name+"="+strings.Join(values, ","))
	}
	return cmp.Or(strings.Join(axes, " "), "none")
}

func deals(s *setup.Setup) string {
	if s.DealsFile == "" {
		return strconv.Itoa(s.Deals)
	}
	var digest seed.Seed
	for _, deal := range s.FileDeals {
		digest = digest.Sub(deal.ID, string(deal.Data))
	}
	return fmt.Sprintf("a file of %s, %s", text.Number(len(s.FileDeals)), shortHash(fmt.Sprintf("%x", digest)))
}

func lineups(s *setup.Setup) string {
	if s.Lineups == 0 {
		return "all"
	}
	return strconv.Itoa(s.Lineups)
}

func botNames(a, b *setup.Setup) (names []string) {
	for _, bot := range slices.Concat(a.Bots, b.Bots) {
		names = append(names, bot.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
