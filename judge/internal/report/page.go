package report

import (
	"encoding/json"
	"fmt"
	"time"

	"botarena/judge/internal/game"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/standings"
	"botarena/judge/internal/stats"
	"botarena/judge/internal/text"
)

// These bound a page's size, whatever the run's. What doesn't fit is left out,
// and the page says so.
const (
	standingsBytes  = 2 << 20
	headToHeadBytes = 2 << 20
	replayBytes     = 4 << 20
)

// A page is all that the scripts are given. It is filled field by field, never
// with the judge's own records, so that nothing private gets in by accident.
type page struct {
	Title   string   `json:"-"`
	Facts   []string `json:"-"`
	Notices []string `json:"-"`

	Kind     string   `json:"kind"` // run, game, team or charts
	Game     string   `json:"game"`
	Seats    int      `json:"seats"`
	Params   []string `json:"params"`
	Entrants int      `json:"entrants"`
	Gauntlet bool     `json:"gauntlet,omitempty"`
	Guests   []string `json:"guests,omitempty"`
	Limits   usage    `json:"limits"`

	Ratings   []rating `json:"ratings"`
	Cells     []cell   `json:"cells"`
	Bots      []bot    `json:"bots"`
	Opponents []bot    `json:"opponents,omitempty"`

	Sections []section `json:"sections,omitempty"`

	Replays    []json.RawMessage `json:"replays"`
	Selection  string            `json:"selection"` // says which games they are
	Complete   bool              `json:"complete"`  // whether they are all the games
	replayRoom int
}

type estimate struct {
	Mean float64  `json:"mean"`
	Low  *float64 `json:"low,omitempty"`
	High *float64 `json:"high,omitempty"`
}

type rating struct {
	Bot    string    `json:"bot"`
	Place  int       `json:"place,omitempty"`
	Rating *estimate `json:"rating,omitempty"`
}

type cell struct {
	Values    []game.Value    `json:"values"` // by parameter
	Deals     int             `json:"deals"`
	Games     int             `json:"games"`
	Standings json.RawMessage `json:"standings"`
	Pairs     json.RawMessage `json:"pairs"` // null if they didn't fit
	Seats     []*estimate     `json:"seats"`
}

type standing struct {
	Bot           string    `json:"bot"`
	Place         int       `json:"place"`
	Games         int       `json:"games"`
	Score         *estimate `json:"score"`
	MeanRank      float64   `json:"rank"`
	WinRate       float64   `json:"wins"`
	Faults        int       `json:"faults"`
	MostlyRetired bool      `json:"retired,omitempty"`
	Unclear       bool      `json:"unclear,omitempty"`
	MoreDeals     int       `json:"moreDeals,omitempty"`
}

// A pair names its bots by their rows in the standings, since pairs are many.
type pair struct {
	Rows   [2]int    `json:"rows"`
	Record [3]int    `json:"record"` // ahead, level, behind
	Lead   *estimate `json:"lead"`
	Clear  bool      `json:"clear,omitempty"`
}

type bot struct {
	Bot       string         `json:"bot"`
	Games     int            `json:"games"`
	Faults    int            `json:"faults"`
	Kinds     []faultsOfKind `json:"kinds"`
	MeanReply float64        `json:"meanReply"`
	MeanCPU   float64        `json:"meanCPU"`
	Most      usage          `json:"most"`
}

// usage is in milliseconds and bytes.
type usage struct {
	Startup float64 `json:"startup"`
	Move    float64 `json:"move"`
	Bank    float64 `json:"bank"`
	Memory  int64   `json:"memory"`
}

// faultsOfKind counts a bot's faults of one kind, and shows the first.
type faultsOfKind struct {
	fault
	Count int    `json:"count"`
	Game  string `json:"game"`
	Seat  int    `json:"seat"`
}

type fault struct {
	Kind   game.FaultKind `json:"kind"`
	What   string         `json:"what"`
	Fix    string         `json:"cure,omitempty"`
	Output string         `json:"output,omitempty"`
}

func blankPage(kind, title string) *page {
	return &page{
		Title: title, Kind: kind, replayRoom: replayBytes,
		Params: []string{}, Ratings: []rating{}, Cells: []cell{}, Bots: []bot{}, Replays: []json.RawMessage{},
	}
}

func newPage(s *setup.Setup, kind, title string) *page {
	spec, limits := s.Game, s.Limits
	p := blankPage(kind, title)
	p.Game, p.Seats, p.Gauntlet = spec.Name, spec.Seats, s.IsGauntlet()
	p.Limits = usage{millis(limits.Startup), millis(limits.Move), millis(limits.Bank), limits.Memory}
	for _, param := range spec.Params {
		p.Params = append(p.Params, text.Line(param.Name))
	}
	return p
}

func (p *page) addRatings(ratings []standings.Rating) {
	for _, r := range ratings {
		shown := rating{Bot: text.Line(r.Bot), Place: r.Place}
		if r.Place > 0 {
			shown.Rating = newEstimate(r.Estimate)
		}
		p.Ratings = append(p.Ratings, shown)
	}
}

// addCells adds the cells that have games, as far as they fit.
func (p *page) addCells(cells []standings.Cell, spec game.Spec) {
	standingsRoom, pairsRoom, omitted := standingsBytes, headToHeadBytes, 0
	for _, c := range cells {
		standings, rows := newStandings(c.Standings)
		if len(standings) == 0 {
			continue
		}
		shown := cell{Values: []game.Value{}, Seats: []*estimate{}, Deals: c.Deals, Games: c.Games, Standings: encode(standings)}
		for _, param := range spec.Params {
			shown.Values = append(shown.Values, c.Params[param.Name])
		}
		for _, seat := range c.Seats {
			shown.Seats = append(shown.Seats, newEstimate(seat))
		}
		if standingsRoom -= len(encode(shown)); standingsRoom < 0 {
			omitted++
			continue
		}
		if pairsRoom > 0 {
			pairs := encode(newPairs(c.HeadToHead, rows))
			if pairsRoom -= len(pairs); pairsRoom >= 0 {
				shown.Pairs = pairs
			}
		}
		p.Cells = append(p.Cells, shown)
	}
	if omitted > 0 {
		p.Notices = append(p.Notices, fmt.Sprintf("To stay small, this page leaves out the last %s of the grid. The ratings cover them, and the CSV files hold them.", text.Count(omitted, "cell")))
	}
}

// newStandings leaves out the bots without games, and returns the others' rows too.
func newStandings(all []standings.Standing) (standings []standing, rows map[string]int) {
	rows = map[string]int{}
	for _, s := range all {
		if s.Games == 0 {
			continue
		}
		shown := standing{
			Bot: text.Line(s.Bot), Place: s.Place, Games: s.Games, Score: newEstimate(s.Score), MeanRank: rounded(s.MeanRank),
			WinRate: rounded(s.WinRate), Faults: s.Faults, MostlyRetired: s.MostlyRetired, Unclear: s.Unclear(),
		}
		if shown.Unclear {
			shown.MoreDeals = s.Lead.MoreDeals
		}
		rows[s.Bot], standings = len(standings), append(standings, shown)
	}
	return standings, rows
}

func newPairs(all []standings.Pair, rows map[string]int) []pair {
	pairs := make([]pair, len(all))
	for i, p := range all {
		pairs[i] = pair{[2]int{rows[p.Bot], rows[p.Other]}, [3]int{p.Ahead, p.Level, p.Behind}, newEstimate(p.Lead), p.Clear}
	}
	return pairs
}

// newBot holds a bot's faults and timings; with private, its own words too.
func newBot(b standings.Bot, private bool) bot {
	t := b.Timing
	shown := bot{
		Bot: text.Line(b.Name), Games: b.Games, Faults: b.Faults, Kinds: []faultsOfKind{},
		MeanReply: millis(t.MeanReply), MeanCPU: millis(t.MeanCPU),
		Most: usage{millis(t.MaxStartup), millis(t.MaxReply), millis(t.MaxBankUsed), t.PeakMemory},
	}
	for _, kind := range b.FaultKinds {
		first := faultsOfKind{*publicFault(kind.Fault), kind.Count, kind.First.Game.ID, kind.First.Seat}
		if private {
			first.Output = text.Block(kind.Fault.Output)
		}
		shown.Kinds = append(shown.Kinds, first)
	}
	return shown
}

func publicFault(f *game.Fault) *fault {
	if f == nil {
		return nil
	}
	return &fault{Kind: f.Kind, What: text.Line(f.What), Fix: text.Line(f.Fix)}
}

func newEstimate(e stats.Estimate) *estimate {
	if !e.Bounded {
		return &estimate{Mean: rounded(e.Value)}
	}
	return &estimate{rounded(e.Value), new(rounded(e.Low)), new(rounded(e.High))}
}

// rounded keeps the three decimals that the CSV files have.
func rounded(x float64) float64 { return game.Value(text.Decimal(x)).Float() }

func millis(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// encode is for the page's own types, whose numbers are all finite.
func encode(v any) json.RawMessage {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}
