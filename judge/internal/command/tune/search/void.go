package search

import "gonum.org/v1/gonum/stat"

// FillVoid takes outcomes by setting and then deal. It gives each void game the mean score of
// the other settings in that seat, so that it is no gain or loss beside them.
func FillVoid(outcomes [][]Outcome) {
	if len(outcomes) == 0 {
		return
	}
	for deal, first := range outcomes[0] {
		for seat, fill := range first.Scores {
			var scores []float64
			for _, setting := range outcomes {
				if !setting[deal].Void[seat] {
					scores = append(scores, setting[deal].Scores[seat])
				}
			}
			if scores != nil {
				fill = stat.Mean(scores, nil)
			}
			for _, setting := range outcomes {
				if setting[deal].Void[seat] {
					setting[deal].Scores[seat] = fill
				}
			}
		}
	}
}
