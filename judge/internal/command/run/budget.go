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

// A budget is the time that a run may take. The run grows by a deal in every cell
// at a time, and ends as if it had been given so many deals.
type budget struct {
	deadline time.Time
	arena    int // the deals that the arena has
	most     int // those that a run can hold
}

// newBudget also sets the setup to the size of the run that is there, or to one deal.
func newBudget(s *setup.Setup, began time.Time, options Options) *budget {
	b := &budget{deadline: began.Add(options.For), arena: schedule.MostDeals(s)}
	b.resize(1)(s)
	b.most = min(b.arena, schedule.MaxGames/int(schedule.Measure(s).Games.Int64()))
	if old := store.SetupIn(options.Dir); old != nil && !options.Fresh {
		b.resize(min(max(schedule.MostDeals(old), 1), b.most))(s)
	}
	return b
}

// OneDeal is the least of a setup that a budget can play.
func OneDeal(s setup.Setup) *setup.Setup {
	(&budget{}).resize(1)(&s)
	return &s
}

func (b *budget) resize(deals int) func(*setup.Setup) {
	return func(s *setup.Setup) {
		switch {
		case s.DealsFile == "":
			s.Deals = deals
		case deals == b.arena:
			s.FirstDeals = 0
		default:
			s.FirstDeals = deals
		}
	}
}

// bounded keeps a number of deals from what the run has had to what it may have.
func (b *budget) bounded(deals int, run *store.Writer) int {
	return min(max(deals, run.FinishedDeals, 1), b.most)
}

// wholeDeals counts the deals before the first game that is missing.
func wholeDeals(run *store.Writer) int {
	for number, games := range schedule.ByDeal(run.Setup, run.Shard) {
		for g := range games {
			if !run.Has(g) {
				return number - 1
			}
		}
	}
	return schedule.MostDeals(run.Setup)
}

// spend plays ever more deals, each step taking at most half of the time that
// is left, so that little is under way when it runs out.
func (b *budget) spend(ctx context.Context, p *player) error {
	timed, cancel := context.WithDeadline(ctx, b.deadline)
	defer cancel()
	const fastestGrowth = 8
	for deals, step := wholeDeals(p.run), 1; deals < b.most && p.setAside.count == 0; {
		limit, before := timed, deals
		deals = b.bounded(deals+step, p.run)
		if deals == 1 {
			limit = ctx // a run needs one deal, however long that takes
		} else if timed.Err() != nil {
			break
		}
		if err := p.run.Resize(b.resize(deals)); err != nil {
			return err
		}
		began := time.Now()
		if err := p.playPending(limit); errors.Is(err, context.DeadlineExceeded) {
			return p.recheck(ctx)
		} else if err != nil {
			return err
		}
		eachDeal := time.Since(began)/time.Duration(deals-before) + 1
		step = max(1, min(fastestGrowth*step, int(time.Until(b.deadline)/2/eachDeal)))
	}
	return nil
}

// settle takes back the deals that the budget added and did not finish. Their
// games stay in the journal for the next time.
func (b *budget) settle(run *store.Writer, console *progress.Console) error {
	deals := b.bounded(wholeDeals(run), run)
	if err := run.Resize(b.resize(deals)); err != nil || run.Partial {
		return err
	}
	has := fmt.Sprintf("The run has %s in each cell", text.Count(deals, "deal"))
	switch deals {
	case b.arena:
		console.Say("The run has all the arena's deals. To use more time, give it more deals.")
	case b.most:
		console.Say("%s, which is as many as a run can hold.", has)
	default:
		console.Say("%s. Another --for adds to it.", has)
	}
	return nil
}

func (b *budget) status(played int, elapsed time.Duration) string {
	return fmt.Sprintf("%s, %s, %s left", text.Count(played, "game"), progress.Rate(played, elapsed), progress.Duration(max(time.Until(b.deadline), 0)))
}
