// Package lineup chooses who meets whom when a run can't play every lineup.
//
// Stored runs are planned again from what it returns, so its output may never
// change. It uses whole numbers and package seed only.
package lineup

import (
	"math/big"
	"slices"
	"strconv"
	"sync"

	"botarena/judge/internal/game/seed"
)

// Deals are searched for until each pair has met about twice, within these
// bounds on meetings in all. Later deals repeat them with the bots in other
// roles, which costs nothing.
const fewestMeetings, mostMeetings = 12_000, 60_000

// latest caches searches, so that each pass over a plan need not repeat them. A plan has two
// shapes for each number of seats: its members' and its guests'.
var latest struct {
	sync.Mutex
	schedules map[shape]*schedule
}

const mostShapes = 2 * 64

// Balanced returns count distinct lineups of seats bots each, numbered from 0,
// for the deal with that number, from 1. count is less than the number possible.
//
// Bots' numbers of lineups differ by at most one, on each deal and over all
// deals up to any. Next, it evens out how often pairs meet on this deal, then
// over the deals so far, and last how often one bot follows another.
func Balanced(bots, seats, count, deal int) [][]int {
	latest.Lock()
	defer latest.Unlock()
	wanted := shape{bots, seats, count}
	if latest.schedules[wanted] == nil {
		if len(latest.schedules)%mostShapes == 0 {
			latest.schedules = map[shape]*schedule{}
		}
		latest.schedules[wanted] = newSchedule(wanted)
	}
	return latest.schedules[wanted].lineups(deal - 1)
}

type shape struct{ bots, seats, count int }

// spare is how many bots play one lineup more than the rest on a deal.
func (s shape) spare() int { return s.count * s.seats % s.bots }

// A schedule searches for a round of deals, each taking the earlier ones into account.
type schedule struct {
	shape
	// searched is the shape itself or, if it takes most lineups, those it leaves
	// out: one is as even as the other, and few lineups have more room to change.
	searched shape
	// After a cycle, a whole number of rounds, all bots have played equally.
	round, cycle int
	found        [][][]int
	plays        []int
	met, follows *square
}

func newSchedule(s shape) *schedule {
	searched := s
	if possible := new(big.Int).Binomial(int64(s.bots), int64(s.seats)); possible.Cmp(big.NewInt(2*int64(s.count))) < 0 {
		searched.count = int(possible.Int64()) - s.count
	}
	turns := s.bots / gcd(s.bots, s.spare()) // deals until all have had as many spare seats
	meetings := min(max(s.bots*s.bots, fewestMeetings), mostMeetings)
	round := max(1, meetings/(s.count*max(1, s.seats*(s.seats-1)/2)))
	if s.count*s.seats < 2*s.bots {
		round = max(round, turns) // who has the spare seats decides who meets: see queue
	}
	if round > turns {
		round -= round % turns
	}
	return &schedule{shape: s, searched: searched, round: round, cycle: round / gcd(round, turns) * turns,
		plays: make([]int, s.bots), met: newSquare(s.bots), follows: newSquare(s.bots)}
}

func (s *schedule) findNext() {
	deal := len(s.found)
	design := search(s.searched, deal, s.queue(deal), s.met, seed.Derive("lineups", strconv.Itoa(deal)).Rand())
	lineups := design.lineups
	for _, members := range lineups {
		s.met.addPairs(members, 1)
		for _, bot := range members {
			s.plays[bot]++
		}
	}
	if s.searched != s.shape {
		lineups = design.others()
	}
	order(lineups, s.follows)
	s.found = append(s.found, lineups)
}

// queue ranks the bots' claims to a deal's spare seats, lowest first. If a
// round ends with all even, any of those who have played least will do.
// If not, they go round a circle, so that the next round can take over.
func (s *schedule) queue(deal int) []int {
	queue := slices.Clone(s.plays)
	if s.round != s.cycle {
		for i := range queue {
			queue[(deal*s.searched.spare()+i)%s.bots] = i
		}
	}
	return queue
}

func (s *schedule) lineups(deal int) [][]int {
	for len(s.found) <= deal%s.round {
		s.findNext()
	}

	// Each cycle gives the bots new roles. Within one, each round moves them along
	// the circle to where the last round's turns ended.
	cast := shuffled(s.bots, seed.Derive("cast", strconv.Itoa(deal/s.cycle)).Rand())
	shift := (deal - deal%s.round) * s.searched.spare()
	lineups := make([][]int, s.count)
	for i, roles := range s.found[deal%s.round] {
		lineups[i] = make([]int, s.seats)
		for seat, role := range roles {
			lineups[i][seat] = cast[(role+shift)%s.bots]
		}
	}
	return lineups
}

func shuffled(bots int, random seed.Rand) []int {
	all := make([]int, bots)
	for bot := range all {
		all[bot] = bot
	}
	return seed.Draw(random, all, bots)
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
