package run

import (
	"context"
	"errors"
	"fmt"
	"time"

	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/store"
	"botarena/judge/internal/text"
	"botarena/judge/internal/text/progress"
)

// A budget is the time that a run may take. The run grows by whole rounds, a
// round being one deal in every cell, and ends as if it had been given so many deals.
type budget struct {
	deadline time.Time
	arena    int // the rounds that the arena has
	most     int // those that a run can hold
}

// newBudget also sets the setup to the size of the run that is there, or to one round.
func newBudget(s *setup.Setup, began time.Time, options Options) *budget {
	b := &budget{deadline: began.Add(options.For), arena: schedule.Rounds(s)}
	b.resize(1)(s)
	b.most = min(b.arena, schedule.MaxGames/int(schedule.Measure(s).Games.Int64()))
	if old := store.SetupIn(options.Dir); old != nil && !options.Fresh {
		b.resize(min(max(schedule.Rounds(old), 1), b.most))(s)
	}
	return b
}

// OneRound is the least of a setup that a budget can play.
func OneRound(s setup.Setup) *setup.Setup {
	(&budget{}).resize(1)(&s)
	return &s
}

func (b *budget) resize(rounds int) func(*setup.Setup) {
	return func(s *setup.Setup) {
		switch {
		case s.DealsFile == "":
			s.Deals = rounds
		case rounds == b.arena:
			s.FirstDeals = 0
		default:
			s.FirstDeals = rounds
		}
	}
}

// wholeRounds counts the rounds before the first game that is missing.
func wholeRounds(run *store.Writer) int {
	for round, games := range schedule.ByRound(run.Setup, run.Shard) {
		for g := range games {
			if !run.Has(g) {
				return round - 1
			}
		}
	}
	return schedule.Rounds(run.Setup)
}

// spend plays ever more rounds, each step taking at most half of the time that
// is left, so that little is under way when it runs out.
func (b *budget) spend(ctx context.Context, p *player) error {
	timed, cancel := context.WithDeadline(ctx, b.deadline)
	defer cancel()
	const fastestGrowth = 8
	for rounds, step := wholeRounds(p.run), 1; rounds < b.most && p.setAside.count == 0; {
		limit := timed
		if rounds == 0 {
			limit = ctx // a run needs one round, however long that takes
		} else if timed.Err() != nil {
			break
		}
		rounds = min(rounds+step, b.most)
		if err := p.run.Resize(b.resize(rounds)); err != nil {
			return err
		}
		began := time.Now()
		if err := p.playPending(limit); errors.Is(err, context.DeadlineExceeded) {
			break
		} else if err != nil {
			return err
		}
		eachRound := time.Since(began)/time.Duration(step) + 1
		step = max(1, min(fastestGrowth*step, int(time.Until(b.deadline)/2/eachRound)))
	}
	return nil
}

// settle cuts the run back to its whole rounds. Other games stay in the journal for the next time.
func (b *budget) settle(run *store.Writer, console *progress.Console) error {
	rounds := wholeRounds(run)
	if err := run.Resize(b.resize(max(rounds, 1))); err != nil || rounds == 0 {
		return err
	}
	has := fmt.Sprintf("The run has %s in each cell", text.Count(rounds, "deal"))
	switch {
	case rounds == b.arena:
		console.Say("The run has all the arena's deals. To use more time, give it more deals.")
	case rounds == b.most:
		console.Say("%s, which is as many as a run can hold.", has)
	default:
		console.Say("%s. Another --for adds to it.", has)
	}
	return nil
}

func (b *budget) status(played int, elapsed time.Duration) string {
	return fmt.Sprintf("%s, %s, %s left", text.Count(played, "game"), progress.Rate(played, elapsed), progress.Duration(max(time.Until(b.deadline), 0)))
}
