package search

import (
	"math"
	"slices"

	"botarena/judge/internal/command/compare"
	"botarena/judge/internal/stats"
)

// A Test sets the choice against the starting values, on deals of its own.
type Test struct {
	Verdict compare.Verdict
	Gain    stats.Estimate
	// Deals is 0 if the choice is the starting values.
	Deals               int
	Faults, StartFaults int
	// Failed says to keep the starting values, for their scores or their fewer faults.
	Failed bool
}

// test has a fixed length, which gives a narrower interval than one that may stop early.
func (s *search) test(choice Setting) (Test, error) {
	if slices.Equal(choice, s.space.start()) {
		return Test{Verdict: compare.Same, Gain: stats.Estimate{Bounded: true}}, nil
	}
	deals := make([]int, s.testDeals)
	for i := range deals {
		deals[i] = i + 1
	}
	outcomes, err := s.Play([]Setting{choice, nil}, deals)
	if err != nil {
		return Test{}, err
	}
	var gains stats.Mean
	var moreFaults stats.Signs
	seats := make([]stats.Mean, len(outcomes[1][0].Scores))
	for deal, start := range outcomes[1] {
		gain := 0.0
		for seat, score := range start.Scores {
			if chosen := outcomes[0][deal].Scores[seat]; !stats.Equal(chosen, score) {
				gain += chosen - score
			}
			seats[seat].Add(1, score)
		}
		moreFaults.Add(outcomes[0][deal].Faults, start.Faults)
		gains.Add(len(start.Scores), gain)
	}
	variance := 0.0
	for _, seat := range seats {
		variance += seat.Variance() / float64(len(seats))
	}
	margin := 0.05 * math.Sqrt(variance) // as compare's default

	t := Test{Verdict: compare.Undecided, Gain: gains.Estimate(), Deals: len(deals), Faults: faults(outcomes[0]), StartFaults: faults(outcomes[1])}
	if len(deals) < fewestDeals {
		t.Gain = stats.Estimate{Value: t.Gain.Value}
	}
	switch gain := t.Gain; {
	case moreFaults.Clear() && moreFaults.Leaning() > 0:
		t.Verdict = compare.Worse
	case t.Faults > 0: // a choice that crashes is never good
	case moreFaults.Clear() && 2*t.StartFaults > gains.Games: // a retired bot's 0 may be the higher score
		t.Verdict = compare.Better
	case !gain.Bounded:
	case gain.High < 0:
		t.Verdict = compare.Worse
	case gain.Low > 0:
		t.Verdict = compare.Better
	case -margin <= gain.Low && gain.High <= margin && len(deals) >= stats.WarmUp:
		t.Verdict = compare.Same
	}
	t.Failed = t.Faults > 0 && t.Faults >= t.StartFaults || t.Verdict == compare.Worse && t.StartFaults == 0
	return t, nil
}

// fewestDeals is needed for an interval: fewer all go one way by luck too often.
const fewestDeals = 5
