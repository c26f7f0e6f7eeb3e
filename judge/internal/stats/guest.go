package stats

import "math"

// A Guest is a bot's meetings with a field whose ratings it can't move.
type Guest struct{ deals []guestDeal }

type guestDeal struct {
	deal Deal
	bot  int
	meetings
}

// Add counts the guest's meetings with a bot on a deal, as Rater.Add does.
func (g *Guest) Add(deal Deal, bot, ahead, level, behind int) {
	g.deals = append(g.deals, guestDeal{deal, bot, meetings{float64(2*ahead+level) / 2, float64(ahead + level + behind)}})
}

// RateGuest is given r's Ratings. It is nil if the guest met no rated bot.
func (r *Rater) RateGuest(g *Guest, field []*Rating, scores Series) *Rating {
	rating, all, groups := r.newRating(), make([]meetings, len(field)), make([][]guestDeal, r.groups())
	for _, d := range g.deals {
		if field[d.bot] == nil {
			continue
		}
		group, known := r.deals[d.deal]
		if !known { // in a partial run
			group = int32(d.deal % Deal(len(groups)))
		}
		groups[group] = append(groups[group], d)
		all[d.bot].add(d.won, d.played)
		rating.groups[group].add(d.won, d.played)
	}
	if rating.appearances() == 0 {
		return nil
	}
	for i, group := range groups {
		for _, d := range group {
			all[d.bot].add(-d.won, -d.played)
		}
		rating.refits[i] = fitOne(field, func(r *Rating) float64 { return r.refits[i] }, all, imaginedTies)
		for _, d := range group {
			all[d.bot].add(d.won, d.played)
		}
	}
	rating.countDeals(scores)
	rating.finish(fitOne(field, func(r *Rating) float64 { return r.strength }, all, imaginedTies),
		fitOne(field, func(r *Rating) float64 { return r.bolder }, all, imaginedTies/2), 1)
	return rating
}

// fitOne finds, by halving, the strength that expects as many wins as there were.
func fitOne(field []*Rating, strength func(*Rating) float64, met []meetings, ties float64) float64 {
	const reach, settled = 100, 1e-9
	var odds []float64
	var against []meetings
	for bot, rating := range field {
		if rating != nil {
			odds, against = append(odds, math.Exp(strength(rating))), append(against, met[bot])
		}
	}
	imagined := ties / float64(len(odds))
	low, high := -float64(reach), float64(reach)
	for high-low > settled {
		middle, surprise := (low+high)/2, 0.0
		own := math.Exp(middle)
		for i, m := range against {
			surprise += m.won + imagined/2 - float64(own/(own+odds[i])*(m.played+imagined))
		}
		if surprise > 0 {
			low = middle
		} else {
			high = middle
		}
	}
	return (low + high) / 2
}
