package search

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"botarena/judge/internal/command/compare"
	"botarena/judge/internal/stats"
)

// A Test sets the choice against the starting values, on deals of its own.
type Test struct {
	Verdict compare.Verdict
	Gain    stats.Estimate
	// Deals is 0 if the choice is the starting values.
	Deals, Distinct     int
	Faults, StartFaults int
	// Failed says to keep the starting values, for their scores or their fewer faults.
	Failed bool
}

// test weighs the scores as compare does, but plays all its deals, for a closer estimate.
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
	sequential := compare.SequentialTest{Reach: s.Reach}
	for deal, start := range outcomes[1] {
		chosen := outcomes[0][deal]
		var scores []compare.Score
		for seat, score := range start.Scores {
			scores = append(scores, compare.Score{Cell: seat, New: chosen.Scores[seat], Old: score})
		}
		before := sequential.Distinct()
		if sequential.Add(scores, chosen.Digest.And(start.Digest)); sequential.Distinct() > before {
			moreFaults.Add(chosen.Faults, start.Faults)
		}
		gains.Add(len(scores), floats.Sum(chosen.Scores)-floats.Sum(start.Scores))
	}

	t := Test{
		Verdict: sequential.ByScores(), Gain: sequential.Gain(), Deals: len(deals), Distinct: sequential.Distinct(),
		Faults: faults(outcomes[0]), StartFaults: faults(outcomes[1]),
	}
	switch {
	case moreFaults.Clear() && moreFaults.Leaning() > 0:
		t.Verdict = compare.Worse
	case t.Faults > 0: // a choice that crashes is never good
		t.Verdict = compare.Undecided
	case moreFaults.Clear() && 2*t.StartFaults > gains.Games: // a retired bot's 0 may be the higher score
		t.Verdict = compare.Better
	}
	// Keeping the starting values claims nothing, so it takes less evidence than a verdict.
	seen := gains.Estimate()
	behind := t.Verdict == compare.Worse || seen.Bounded && seen.High < 0 && !stats.Equal(seen.Value, 0)
	t.Failed = t.Faults > 0 && t.Faults >= t.StartFaults || behind && t.StartFaults == 0
	return t, nil
}
