// Package report writes pages that open offline: a run's report, one game, or
// one team's feedback. They share their code, and differ in the data they hold.
package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"botarena/judge/internal/game"
	"botarena/judge/internal/report/replay"
	"botarena/judge/internal/report/tables"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/standings"
	"botarena/judge/internal/store"
	"botarena/judge/internal/text"
)

// FileName is the report's name in a run's folder.
const FileName = "report.html"

// smallRun is the most games for which a report tries to hold them all.
const smallRun = 200

// Write replaces the run's report, which is fit to be published: it holds no
// seed, no path and nothing from a bot's log.
func Write(run *store.Run, summary *tables.Summary) error {
	p := newPage(run.Setup, "run", capitalized(run.Setup.Game.Name)+" tournament")
	p.describeRun(run, summary.Cells, len(summary.Bots))
	p.nameLeftOut(run.Setup.LeftOut)
	p.addRatings(summary.Ratings)
	p.addCells(summary.Cells, run.Setup.Game)
	for _, bot := range summary.Bots {
		p.Bots = append(p.Bots, newBot(bot, false))
		if bot.Guest {
			p.Guests = append(p.Guests, text.Line(bot.Name))
		}
	}
	for _, bot := range summary.Opponents {
		bot.Name = tables.OpponentLabel(bot.Name)
		p.Opponents = append(p.Opponents, newBot(bot, false))
	}
	if err := p.addHighlights(run, summary); err != nil {
		return err
	}
	return run.WriteFile(FileName, p.render)
}

// WriteGame writes one game's page. From a seat, it holds only what that seat knew.
func WriteGame(w io.Writer, r *replay.Replay, from int) error {
	p := newPage(r.Setup, "game", capitalized(r.Setup.Game.Name)+" replay")
	shown, err := encodeReplay(r, from, "")
	if err != nil {
		return err
	}
	p.Replays = append(p.Replays, shown)
	return p.render(w)
}

// WriteTeam writes a page for one bot's authors, with some of its games as it
// saw them. It holds the bot's own words, and names no other bot.
func WriteTeam(w io.Writer, summary *tables.Summary, bot standings.Bot, replays []*replay.Replay) error {
	run := summary.Run
	p := newPage(run.Setup, "team", "Feedback for "+text.Line(tables.Label(bot.Name, bot.Guest)))
	p.Facts = append(p.Facts, capitalized(run.Setup.Game.Name))
	p.addRatings(slices.DeleteFunc(slices.Clone(summary.Ratings), func(r standings.Rating) bool { return r.Bot != bot.Name }))
	cells := make([]standings.Cell, len(summary.Cells))
	for i, cell := range summary.Cells {
		cells[i] = standings.Cell{Params: cell.Params, Deals: cell.Deals, Games: cell.Games - cell.GuestGames}
		for _, standing := range cell.Standings {
			if standing.Bot == bot.Name {
				cells[i].Standings = append(cells[i].Standings, standing)
				if bot.Guest {
					cells[i].Games += standing.Games
				}
			}
		}
	}
	p.describeRun(run, cells, summary.Field(bot))
	p.addCells(cells, run.Setup.Game)
	p.Bots = append(p.Bots, newBot(bot, true))
	for _, r := range replays {
		seat := r.SeatFor(bot.Name)
		if err := p.addReplay(r, seat, logEnd(r, seat)); err != nil {
			return err
		}
	}
	p.Selection = fmt.Sprintf("%s of its %s, as the bot saw them: its best, its worst, its first fault of each kind, and others from across the run.",
		text.Number(len(p.Replays)), text.Count(bot.Games, "game"))
	return p.render(w)
}

func (p *page) describeRun(run *store.Run, cells []standings.Cell, entrants int) {
	games, deals := 0, 0
	for _, cell := range cells {
		games, deals = games+cell.Games, deals+cell.Deals
	}
	p.Entrants = entrants
	p.Facts = append(p.Facts, text.Count(entrants, "bot"))
	if p.Gauntlet {
		p.Facts = append(p.Facts, text.Count(len(run.Setup.Opponents), "opponent"))
	}
	p.Facts = append(p.Facts, text.Count(games, "game"), text.Count(deals, "deal"))
	for _, param := range run.Setup.Game.Params {
		p.Facts = append(p.Facts, describeValues(param.Name, run.Setup.Cells))
	}
	if run.Partial {
		p.Notices = append(p.Notices, fmt.Sprintf("These results are partial: they cover %s of %s.", text.Number(run.Played), text.Count(run.Games, "game")))
	}
	if run.Shard.Count > 1 {
		p.Notices = append(p.Notices, fmt.Sprintf("This is %s alone. “judge merge” joins the shards into the whole run.", run.Shard))
	}
}

// nameLeftOut gives no reasons, since they hold paths.
func (p *page) nameLeftOut(submissions []setup.LeftOut) {
	var names []string
	for _, submission := range submissions {
		names = append(names, text.Line(submission.Name))
	}
	if len(names) > 0 {
		p.Notices = append(p.Notices, fmt.Sprintf("%s could not be launched, and played no games: %s.", text.Count(len(names), "submission"), text.And(names)))
	}
}

// describeValues says what a parameter was set to, as "cards: 3, 10, 50".
func describeValues(name string, cells []game.Params) string {
	const listed = 8
	values := make([]game.Value, len(cells))
	for i, cell := range cells {
		values[i] = cell[name]
	}
	slices.SortFunc(values, game.Value.Compare)
	var words []string
	for _, value := range slices.Compact(values) {
		words = append(words, text.Clip(value.String(), 40))
	}
	if len(words) > listed {
		words = []string{words[0], words[1], "…", words[len(words)-1]}
	}
	return text.Line(name + ": " + strings.Join(words, ", "))
}

// addHighlights embeds the games most worth watching, and says which they are.
func (p *page) addHighlights(run *store.Run, summary *tables.Summary) error {
	byName := map[string]standings.Bot{}
	for _, bot := range summary.Bots {
		byName[bot.Name] = bot
	}
	var bestFirst []standings.Bot
	for _, rating := range summary.Ratings {
		bestFirst = append(bestFirst, byName[rating.Bot])
	}
	for _, bot := range summary.Opponents {
		bestFirst = append(bestFirst, standings.Bot{Name: tables.OpponentLabel(bot.Name), FaultKinds: bot.FaultKinds})
	}
	selection := replay.Highlights(bestFirst...)
	highlights := selection.Len()
	if summary.Games <= smallRun {
		for result, err := range run.Results() {
			if err != nil {
				return err
			}
			selection.Add(result.Game)
		}
	}
	for r, err := range selection.Load(run) {
		if err == nil {
			err = p.addReplay(r, game.Everyone, "")
		}
		if err != nil {
			return err
		}
	}

	held := len(p.Replays)
	if p.Complete = held == summary.Games; p.Complete {
		p.Selection = "This page holds every game played."
		return nil
	}
	p.Selection = fmt.Sprintf("This page holds %s of %s: each bot’s first fault of each kind, and its best and worst game",
		text.Number(held), text.Count(summary.Games, "game"))
	switch {
	case held < selection.Len() && held <= highlights:
		p.Selection += ", as far as they fit"
	case held > highlights:
		p.Selection += ", then others as far as they fit"
	}
	p.Selection += "."
	return nil
}

func capitalized(name string) string {
	runes := []rune(text.Line(strings.ReplaceAll(name, "-", " ")))
	for i, r := range runes {
		if i == 0 || runes[i-1] == ' ' {
			runes[i] = unicode.ToUpper(r)
		}
	}
	return string(runes)
}
