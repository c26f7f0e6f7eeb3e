package feedback

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"botarena/judge/internal/replay"
	"botarena/judge/internal/stats"
	"botarena/judge/internal/tables"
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
	fmt.Fprintf(&out, "%s\n\n", text.Line(fmt.Sprintf("Feedback for %s: %s of %s", t.Name, text.Count(t.Games, "game"), run.Setup.Game.Name)))
	if notice := partOnly(run); notice != "" {
		fmt.Fprintf(&out, "Note: %s.\n\n", notice)
	}
	for _, rating := range t.summary.Ratings {
		if rating.Bot == t.Name && rating.Place > 0 {
			fmt.Fprintf(&out, "Place %d of %d overall, with a rating of %.0f.\n\n", rating.Place, len(t.summary.Bots), rating.Value)
		}
	}
	out.WriteString(t.standings())
	for _, kind := range t.FaultKinds {
		id := kind.First.Game.ID
		fmt.Fprintf(&out, "\nRetired in %s, first in %s\n%s", text.Count(kind.Count, "game"), id, replay.DescribeFault(kind.Fault))
		if _, err := os.Stat(t.path(replaysName, id+".jsonl")); err == nil {
			out.WriteString(reproduce(id))
		}
	}
	_, err := io.WriteString(w, out.String()+contents)
	return err
}

func (t *team) standings() string {
	grid := tables.NewGrid("<", "place", "mean score", "95% interval", "games", "faults", "<")
	for _, cell := range t.summary.Cells {
		for _, s := range cell.Standings {
			if s.Bot != t.Name || s.Games == 0 {
				continue
			}
			remark := ""
			if s.Unclear() {
				remark = "too close to the next bot to tell"
			}
			grid.Add(cmp.Or(t.summary.Run.Setup.Game.Describe(cell.Params), "all games"), strconv.Itoa(s.Place), tables.Decimal(s.Score.Value),
				tables.Intervals([]stats.Estimate{s.Score}, tables.Decimal)[0], text.Number(s.Games), text.Number(s.Faults), remark)
		}
	}
	return grid.String()
}
