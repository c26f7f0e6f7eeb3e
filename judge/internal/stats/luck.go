package stats

// Luck is how much better than usual a field of bots did on each deal.
type Luck map[Deal]float64

// LuckOf measures each bot from its own mean, since not all need play every deal.
func LuckOf(field []Series) Luck {
	luck, games := Luck{}, map[Deal]int{}
	for _, series := range field {
		usual := series.Mean().Value()
		for _, s := range series {
			luck[s.Deal] += s.Total - float64(usual*float64(s.Games))
			games[s.Deal] += s.Games
		}
	}
	for deal := range luck {
		luck[deal] /= float64(games[deal])
	}
	return luck
}

// Without estimates a bot's mean with the deals' luck taken out. It serves only to compare bots of the field.
func (l Luck) Without(series Series, x Extremes) Estimate {
	mean := Mean{Repeats: series.repeats()}
	for _, s := range series {
		mean.Add(s.Games, s.Total-float64(l[s.Deal]*float64(s.Games)))
	}
	return mean.Unclipped(x)
}
