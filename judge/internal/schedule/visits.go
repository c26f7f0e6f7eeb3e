package schedule

import (
	"iter"
	"math/big"
	"slices"

	"botarena/judge/internal/schedule/lineup"
	"botarena/judge/internal/setup"
)

// visits are the games that seat one visitor among hosts, and count for it
// alone: a gauntlet's bots among its opponents, or a round robin's guests among
// its members. Who sits where depends on the hosts only.
type visits struct {
	setup           *setup.Setup
	visitors, hosts []*setup.Bot
	// A lineup is some copies of every host, which is none unless they are few,
	// and a choice of extra hosts for the seats that are left.
	copies, extra int
	lineups       *big.Int // for each visitor on each deal
	sampled       bool
}

func newVisits(s *setup.Setup) visits {
	v := visits{setup: s, visitors: s.Bots, hosts: s.Opponents, lineups: new(big.Int)}
	wanted := big.NewInt(int64(s.Lineups))
	if !s.IsGauntlet() {
		if v.visitors, v.hosts = s.Guests(), s.Members(); len(v.hosts) < s.Game.Seats {
			return visits{setup: s, lineups: v.lineups}
		}
		// As many as a member is in, rounded up.
		members := int64(len(v.hosts))
		wanted.Mul(roundRobinOf(s).lineups(), big.NewInt(int64(s.Game.Seats)))
		wanted.Add(wanted, big.NewInt(members-1)).Div(wanted, big.NewInt(members))
	}
	v.copies, v.extra = (s.Game.Seats-1)/len(v.hosts), (s.Game.Seats-1)%len(v.hosts)
	v.lineups.Binomial(int64(len(v.hosts)), int64(v.extra))
	if v.sampled = wanted.Sign() > 0 && wanted.Cmp(v.lineups) < 0; v.sampled {
		v.lineups = wanted
	}
	return v
}

// seatings counts the orders of a lineup. Copies of a host are not told apart.
func (v visits) seatings() *big.Int {
	count := seatingsOf(v.setup)
	if v.setup.Seatings == setup.AllSeatings {
		for host := range v.hosts {
			copies := int64(v.copies)
			if host < v.extra {
				copies++
			}
			count.Div(count, new(big.Int).MulRange(1, copies))
		}
	}
	return count
}

// on returns a deal's games as one ordered stream for each seat of the visitor.
func (v visits) on(deal int) (streams []iter.Seq[seating]) {
	if len(v.visitors) == 0 {
		return nil
	}
	rotate, rows := v.setup.Seatings == setup.Rotate, v.lineupsOn(deal)
	if !rotate {
		rows = allOrders(rows)
	}
	for seat := range v.setup.Game.Seats {
		if rotate {
			streams = append(streams, v.inSeat(seat, rotated(rows, seat)))
		} else {
			streams = append(streams, v.inSeat(seat, rows))
		}
	}
	return streams
}

// lineupsOn lists a deal's lineups, as indexes into the hosts.
func (v visits) lineupsOn(deal int) (lineups [][]int) {
	if v.sampled {
		lineups = lineup.Balanced(len(v.hosts), v.extra, int(v.lineups.Int64()), deal)
	} else {
		for chosen := range arrangements(len(v.hosts), v.extra, setup.Rotate) {
			if slices.IsSorted(chosen) {
				lineups = append(lineups, slices.Clone(chosen))
			}
		}
	}
	for i := range lineups {
		for n := range v.copies * len(v.hosts) {
			lineups[i] = append(lineups[i], n%len(v.hosts))
		}
	}
	return lineups
}

// inSeat puts each visitor into each of the sorted rows of hosts.
func (v visits) inSeat(seat int, rows [][]int) iter.Seq[seating] {
	return func(yield func(seating) bool) {
		only := []int{seat}
		for start, end := 0, 0; start < len(rows); start = end {
			// Rows that agree before the seat are ordered by the visitor next.
			for end < len(rows) && slices.Equal(rows[end][:seat], rows[start][:seat]) {
				end++
			}
			for _, visitor := range v.visitors {
				_, namesake := slices.BinarySearchFunc(v.hosts, visitor, byName)
				for _, row := range rows[start:end] {
					if !yield(seating{slices.Insert(pick(v.hosts, row), seat, visitor), only, namesake}) {
						return
					}
				}
			}
		}
	}
}

// rotated turns each lineup round the table until that many hosts sit before
// the visitor, and sorts them.
func rotated(lineups [][]int, before int) (rows [][]int) {
	for _, hosts := range lineups {
		cut := len(hosts) - before
		rows = append(rows, slices.Concat(hosts[cut:], hosts[:cut]))
	}
	slices.SortFunc(rows, slices.Compare)
	return rows
}

// allOrders lists every distinct order of each lineup, sorted.
func allOrders(lineups [][]int) (rows [][]int) {
	var fill func(seated, left []int)
	fill = func(seated, left []int) {
		if len(left) == 0 {
			rows = append(rows, slices.Clone(seated))
		}
		for i, host := range left {
			if !slices.Contains(left[:i], host) {
				fill(append(seated, host), slices.Concat(left[:i], left[i+1:]))
			}
		}
	}
	for _, hosts := range lineups {
		fill(nil, hosts)
	}
	slices.SortFunc(rows, slices.Compare)
	return rows
}
