package standings

import (
	"cmp"
	"math"
	"slices"

	"botarena/judge/internal/setup"
	"botarena/judge/internal/stats"
)

// raters rate the members among themselves, and each guest against them.
// They take bots as indexes into the setup's.
type raters struct {
	bots    []*setup.Bot
	members *stats.Rater
	member  map[int]int // a member's number among the members
	guests  map[int]*stats.Guest
}

func newRaters(s *setup.Setup) *raters {
	r := &raters{s.Bots, stats.NewRater(len(s.Members())), map[int]int{}, map[int]*stats.Guest{}}
	for i, bot := range s.Bots {
		if bot.Guest {
			r.guests[i] = new(stats.Guest)
		} else {
			r.member[i] = len(r.member)
		}
	}
	return r
}

// add counts a deal's meetings. Only the first of the two may be a guest.
func (r *raters) add(luck stats.Deal, bots [2]int, m meetings) {
	if guest := r.guests[bots[0]]; guest != nil {
		guest.Add(luck, r.member[bots[1]], m.ahead, m.level, m.behind)
	} else {
		r.members.Add(luck, r.member[bots[0]], r.member[bots[1]], m.ahead, m.level, m.behind)
	}
}

// addRound counts a meeting of every two members, if each has a finish.
func (r *raters) addRound(luck stats.Deal, finishes []finish) bool {
	if len(finishes) != len(r.member) || len(finishes) < 2 {
		return false
	}
	slices.SortFunc(finishes, finish.compare)
	won := make([]float64, len(finishes))
	for from, to := 0, 0; from < len(finishes); from = to {
		for to < len(finishes) && finishes[to].compare(finishes[from]) == 0 {
			to++
		}
		for _, f := range finishes[from:to] {
			won[r.member[f.bot]] = float64(from+to-1) / 2
		}
	}
	r.members.AddRound(luck, won)
	return true
}

// ratings is given each bot's scores.
func (r *raters) ratings(scores []stats.Series) []Rating {
	ofMembers := make([]stats.Series, len(r.member))
	for bot, member := range r.member {
		ofMembers[member] = scores[bot]
	}
	field := r.members.Ratings(ofMembers...)
	var rated, unrated []Rating
	fitted := map[string]*stats.Rating{}
	for i, bot := range r.bots {
		var estimate *stats.Rating
		if bot.Guest {
			estimate = r.members.RateGuest(r.guests[i], field, scores[i])
		} else {
			estimate = field[r.member[i]]
		}
		rating := Rating{Bot: bot.Name, Guest: bot.Guest}
		if estimate == nil {
			unrated = append(unrated, rating)
			continue
		}
		// A fit is not exact, so places go by the rating as it is written.
		rating.Estimate, fitted[bot.Name] = estimate.Estimate, estimate
		rating.Value = math.Round(rating.Value*1000) / 1000
		rated = append(rated, rating)
	}
	slices.SortStableFunc(rated, func(a, b Rating) int { return cmp.Compare(b.Value, a.Value) })
	members := 0
	for i := range rated {
		if rated[i].Place = members + 1; i > 0 && rated[i].Value == rated[i-1].Value {
			rated[i].Place = rated[i-1].Place
		}
		if !rated[i].Guest {
			members++
		}
	}
	neighbours(len(rated), func(i int) bool { return rated[i].Guest }, func(i, j int) {
		above, below := &rated[i], &rated[j]
		link(fitted[above.Bot].Minus(fitted[below.Bot]), &above.Lead, &below.UnclearAbove, above.Guest, below.Guest)
	})
	rows := make([]contender, len(rated))
	for i, r := range rated {
		rows[i] = contender{r.Estimate, r.Guest, r.Place, !r.UnclearAbove, !r.Unclear(), &rated[i].Places}
	}
	setPlaces(rows, 0)
	return append(rated, unrated...)
}
