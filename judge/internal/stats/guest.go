package stats

import "math"

// A GuestRater rates one bot against a field whose ratings it can't move.
type GuestRater struct {
	field  int
	deals  map[Deal]int32 // each deal's group
	groups [][]meetings   // by the field's bot
}

type meetings struct{ won, played float64 }

// NewGuestRater is for a field of bots numbered from 0.
func NewGuestRater(field int) *GuestRater {
	return &GuestRater{field: field, deals: map[Deal]int32{}}
}

// Add counts the guest's meetings with a bot on a deal, as Rater.Add does.
func (r *GuestRater) Add(deal Deal, bot, ahead, level, behind int) {
	group, known := r.deals[deal]
	if !known {
		group = int32(len(r.deals) % mostGroups)
		r.deals[deal] = group
		if int(group) == len(r.groups) {
			r.groups = append(r.groups, make([]meetings, r.field))
		}
	}
	r.groups[group][bot].won += float64(2*ahead+level) / 2
	r.groups[group][bot].played += float64(ahead + level + behind)
}

// Rating is as from Rater.Ratings, or nil if the guest met no rated bot.
func (r *GuestRater) Rating(field []*Estimate) *Estimate {
	var ratings []float64
	var all []meetings
	groups := make([][]meetings, len(r.groups))
	met := false
	for bot, rating := range field {
		if rating == nil {
			continue
		}
		var total meetings
		for i, group := range r.groups {
			groups[i] = append(groups[i], group[bot])
			total = meetings{total.won + group[bot].won, total.played + group[bot].played}
		}
		ratings, all, met = append(ratings, rating.Value), append(all, total), met || total.played > 0
	}
	if !met {
		return nil
	}
	none := make([]meetings, len(all))
	value := fitOne(ratings, all, none, imaginedTies)
	if len(groups) < 2 {
		return &Estimate{Value: value}
	}
	var refits Mean
	for _, group := range groups {
		refits.Add(1, fitOne(ratings, all, group, imaginedTies))
	}
	n := float64(len(groups))
	spread := math.Hypot((n-1)*math.Sqrt(refits.Variance()/n), fitOne(ratings, all, none, imaginedTies/2)-value)
	return new(interval(value, spread, 0, len(groups)-1))
}

// fitOne finds, by halving, the rating that expects as many wins as there were
// in all the meetings less those left out.
func fitOne(ratings []float64, all, leftOut []meetings, ties float64) float64 {
	const reach, settled = 20_000, 1e-6
	imagined := ties / float64(len(ratings))
	low, high := float64(AverageRating-reach), float64(AverageRating+reach)
	for high-low > settled {
		middle, surprise := (low+high)/2, 0.0
		for i, rating := range ratings {
			chance := 1 / (1 + math.Exp((rating-middle)/pointsPerLogOdds))
			surprise += all[i].won - leftOut[i].won + imagined/2 - float64(chance*(all[i].played-leftOut[i].played+imagined))
		}
		if surprise > 0 {
			low = middle
		} else {
			high = middle
		}
	}
	return (low + high) / 2
}
