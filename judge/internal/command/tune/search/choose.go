package search

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// allowed reports whether a setting is unlikely to crash the bot.
func (s *search) allowed(setting Setting) bool {
	return len(s.crashed) == 0 || !s.crashed[setting.key()] && s.crashes.mean(setting) <= s.riskLimit
}

// top is the allowed setting of which the model expects most, or nil.
func (s *search) top(settings []Setting) (best Setting) {
	most := math.Inf(-1)
	for _, setting := range settings {
		if score := s.scores.mean(setting); score > most && s.allowed(setting) {
			best, most = setting, score
		}
	}
	return best
}

func (s *search) played() (settings []Setting) {
	for _, o := range s.scored {
		settings = append(settings, o.setting)
	}
	return settings
}

// summit climbs the model from the best setting that was played, in ever
// shorter steps. It is nil while every setting has crashed.
func (s *search) summit() Setting {
	best := s.top(s.played())
	for reach := 0.5; best != nil && reach > 0.002; reach *= 0.9 {
		steps := []Setting{best}
		for i := range s.space {
			step := s.space.near(best, reach, s.random)
			steps = append(steps, step, best.with(i, step[i]))
		}
		best = s.top(steps)
	}
	return best
}

// rivals lists the summit, and then settings at all distances that might beat it.
func (s *search) rivals(summit Setting) []Setting {
	rivals, played := append([]Setting{summit}, s.space.spread(40, s.random)...), s.played()
	for i := range 200 {
		from := summit
		if i%5 == 0 { // the best of a few may be on another hill
			from = played[s.random.IntN(len(played))]
			for range 5 {
				if other := played[s.random.IntN(len(played))]; s.scores.mean(other) > s.scores.mean(from) {
					from = other
				}
			}
		}
		rival := s.space.near(from, [...]float64{0.04, 0.1, 0.2, 0.35}[i%4], s.random)
		if one := s.random.IntN(len(rival)); i%3 == 0 {
			rival = from.with(one, rival[one])
		}
		rivals = append(rivals, rival)
	}
	return slices.DeleteFunc(distinct(rivals), func(rival Setting) bool { return !s.allowed(rival) })
}

// surest is the best of the summit and the later settings that were played, after
// a cut for doubt. The summit alone can be a guess, on the wrong side of a step.
func (s *search) surest(summit Setting) Setting {
	settings := append([]Setting{summit}, s.played()[len(s.scored)/2:]...)
	covariance, scores := s.scores.covariance(settings), make([]float64, len(settings))
	count := float64(len(settings))
	shared := mat.Sum(covariance) / count / count
	for i, setting := range settings {
		// Only differences were measured, so the doubt is of its lead over their mean.
		variance := covariance.At(i, i) - 2*stat.Mean(covariance.RawRowView(i), nil) + shared
		scores[i] = s.scores.mean(setting) - s.scores.unit*math.Sqrt(max(variance, 0))
	}
	return settings[floats.MaxIdx(scores)]
}

// choose picks the summit and up to n-1 more settings. Each is the one whose
// games would do most to settle whether the rivals beat the summit. On a smooth
// hill that is far down its side, where the slope shows best.
func (s *search) choose(summit Setting, n int) []Setting {
	m, rivals := s.scores, s.rivals(summit)
	last := s.scored[len(s.scored)-1]
	covariance, gaps := m.covariance(rivals), make([]float64, len(rivals))
	floats.AddConst(m.scaled(last.luck), covariance.RawMatrix().Data)
	height := m.mean(summit)
	for i, rival := range rivals {
		gaps[i] = height - m.mean(rival)
	}
	variance := func(i int) float64 {
		return covariance.At(i, i) + m.noise(observation{noise: last.noise, shortfall: gaps[i]})
	}

	chosen, stakes := []Setting{}, make([]float64, len(rivals))
	taken := make([]bool, len(rivals))
	for next := 0; next >= 0 && len(chosen) < n; {
		chosen, taken[next] = append(chosen, rivals[next]), true
		// What its games will explain is known before they are played.
		row, total := slices.Clone(covariance.RawRowView(next)), variance(next)
		for i := range rivals {
			floats.AddScaled(covariance.RawRowView(i), -row[i]/total, row)
		}
		// A stake is how fast a rival's expected gain over the summit grows with doubt.
		for i, gap := range gaps[1:] {
			d := doubt(covariance, i+1)
			stakes[i+1] = math.Exp(-m.scaled(gap*gap)/(2*boldness*d)) / math.Sqrt(d)
		}
		most := -1.0
		next = -1
		for i := range rivals {
			row, worth := covariance.RawRowView(i), 0.0
			for j, stake := range stakes {
				worth += stake * (row[j] - row[0]) * (row[j] - row[0])
			}
			if worth /= variance(i); worth > most && !taken[i] {
				next, most = i, worth
			}
		}
	}
	return chosen
}

// boldness widens the model's doubt, since its weights are themselves guesses.
const boldness = 2
