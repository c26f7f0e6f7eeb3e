package standings

import (
	"slices"
	"time"

	"botarena/judge/internal/schedule"
)

// A botTally gathers what is not told by cell.
type botTally struct {
	Bot
	startup, replies, cpu time.Duration
}

func (b *botTally) add(result schedule.Result, seat int) {
	outcome := result.Seats[seat]
	b.Games++
	if b.Best == nil || outcome.Score > b.Best.Score {
		b.Best = &Example{result.Game, seat, outcome.Score}
	}
	if b.Worst == nil || outcome.Score < b.Worst.Score {
		b.Worst = &Example{result.Game, seat, outcome.Score}
	}
	if fault := outcome.Fault; fault != nil {
		kind := slices.IndexFunc(b.FaultKinds, func(known FaultKind) bool { return known.Kind == fault.Kind })
		if kind < 0 {
			kind = len(b.FaultKinds)
			b.FaultKinds = append(b.FaultKinds, FaultKind{Kind: fault.Kind, First: Example{result.Game, seat, outcome.Score}, Fault: fault})
		}
		b.FaultKinds[kind].Count++
		b.Faults++
	}

	used, timing := outcome.Timing, &b.Timing
	b.startup += used.Startup.Duration()
	b.replies += used.Total.Duration()
	b.cpu += used.CPU.Duration()
	timing.Requests += used.Requests
	timing.MaxStartup = max(timing.MaxStartup, used.Startup.Duration())
	timing.MaxReply = max(timing.MaxReply, used.Slowest.Duration())
	timing.MaxBankUsed = max(timing.MaxBankUsed, used.BankUsed.Duration())
	timing.PeakMemory = max(timing.PeakMemory, used.PeakMemory)
}

func (b *botTally) finish() Bot {
	games := time.Duration(max(b.Games, 1))
	b.Timing.MeanStartup, b.Timing.MeanCPU = b.startup/games, b.cpu/games
	b.Timing.MeanReply = b.replies / time.Duration(max(b.Timing.Requests, 1))
	return b.Bot
}
