package feedback

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"botarena/judge/internal/report/tables"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/standings"
	"botarena/judge/internal/stats"
	"botarena/judge/internal/text"
)

const contents = `
In this folder
  feedback.html  all of this, with timings and a replay viewer; open it in a browser
  games.csv      the bot's result in every game
  faults.csv     every fault
  logs/          what it printed, by game, if anything
  replays/       some games as it saw them (.txt), and the exact lines that it
                 was sent (.jsonl), ready to pipe into the bot under a debugger
`

func (t *team) writeReadme(w io.Writer) error {
	run := t.summary.Run
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n\n", text.Line(fmt.Sprintf("Feedback for %s: %s of %s", tables.Label(t.Name, t.Guest), text.Count(t.Games, "game"), run.Setup.Game.Name)))
	if notice := partOnly(run); notice != "" {
		fmt.Fprintf(&out, "Note: %s.\n\n", notice)
	}
	out.WriteString(t.places())
	for _, kind := range t.FaultKinds {
		id := kind.First.Game.ID
		fmt.Fprintf(&out, "\nRetired in %s, first in %s\n%s", text.Count(kind.Count, "game"), id, kind.Fault.Describe())
		if _, err := os.Stat(t.path(replaysName, id+".jsonl")); err == nil {
			out.WriteString(reproduce(id))
		}
	}
	_, err := io.WriteString(w, out.String()+contents)
	return err
}

// places leads with the standings' place where there is only one, since that
// is what the run printed, and says what each place means.
func (t *team) places() string {
	var rating standings.Rating
	for _, r := range t.summary.Ratings {
		if r.Bot == t.Name {
			rating = r
		}
	}
	const meaning = "The rating counts who finished ahead of whom, by however little, so it can put\nbots in another order than their mean scores do.\n"
	entrants := t.summary.Field(t.Bot)
	played := slices.DeleteFunc(slices.Clone(t.summary.Cells), func(cell standings.Cell) bool { return cell.Games == 0 })
	switch {
	case t.Games == 0:
		return ""
	case len(played) == 1:
		own := played[0].Standings[slices.IndexFunc(played[0].Standings, func(s standings.Standing) bool { return s.Bot == t.Name })]
		places := fmt.Sprintf("Place %d of %d, by mean score.\n\n%s", own.Place, entrants, t.standings())
		if rating.Place > 0 {
			places += fmt.Sprintf("\nIts rating is %.0f, where 1500 is average.\n%s", rating.Value, meaning)
		}
		return places
	}
	places := "Its place by mean score, in each setting of the game:\n\n" + t.standings()
	if rating.Place > 0 {
		places += fmt.Sprintf("\nOver all settings, its rating of %.0f is in place %d of %d.\n%s", rating.Value, rating.Place, entrants, meaning)
	}
	return places
}

func (t *team) standings() string {
	grid := text.NewGrid("<", "place", "mean score", "95% interval", "games", "faults", "<")
	for _, cell := range t.summary.Cells {
		for _, s := range cell.Standings {
			if s.Bot != t.Name || s.Games == 0 {
				continue
			}
			remark := ""
			if s.MostlyRetired {
				remark = "placed low: mostly retired"
			} else if s.Unclear() {
				remark = "too close to the next bot to tell"
			}
			grid.Add(cmp.Or(t.summary.Run.Setup.Game.Describe(cell.Params), "all games"), strconv.Itoa(s.Place), text.Decimal(s.Score.Value),
				tables.Intervals([]stats.Estimate{s.Score}, text.Decimal)[0], text.Number(s.Games), text.Number(s.Faults), remark)
		}
	}
	return grid.String()
}

// writeLeftOut tells a team why its submission has no results.
func writeLeftOut(submission setup.LeftOut, out string) error {
	dir := filepath.Join(out, text.FileName(submission.Name))
	if err := cmp.Or(removeEarlier(dir), os.MkdirAll(dir, 0o777)); err != nil {
		return err
	}
	return write(filepath.Join(dir, readmeName), func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "Feedback for %s: no games\n\nThis submission could not be launched, so it was left out of the tournament:\n\n  %s\n\n"+
			"Before you hand it in again, try it with 'judge check'.\n", text.Line(submission.Name), text.Line(submission.Reason))
		return err
	})
}
