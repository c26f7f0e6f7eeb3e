package tables

import (
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"botarena/judge/internal/game"
	"botarena/judge/internal/standings"
	"botarena/judge/internal/stats"
	"botarena/judge/internal/store"
	"botarena/judge/internal/text"
)

const (
	// mostRows is how many rows of standings several cells may take before they
	// are folded into one table, and mostCellColumns how many cells that shows.
	mostRows        = 60
	mostCellColumns = 10
	// unclearMark flags a bot that the run can't tell from the next.
	unclearMark = "~"
	// retiredMark flags a bot that is MostlyRetired.
	retiredMark = "!"
)

// Print writes the standings for a terminal, then each faulty bot's first fault,
// then the submissions that were left out.
func (s *Summary) Print(w io.Writer) error {
	var sections []string
	played := slices.DeleteFunc(slices.Clone(s.Cells), func(cell standings.Cell) bool { return cell.Games == 0 })
	switch {
	case len(played) == 0:
		sections = append(sections, "No game has been played.\n")
	case len(played) > 1 && len(played)*len(s.Bots) > mostRows:
		sections = append(sections, s.overview(played))
	default:
		for _, cell := range played {
			sections = append(sections, s.cellTable(cell))
		}
		if legend := legend(played); legend != "" {
			sections = append(sections, legend)
		}
		if len(played) > 1 && s.Ratings[0].Place > 0 {
			sections = append(sections, "Over all cells\n"+s.ratings(nil).String())
		}
	}
	if len(played) > 0 && len(s.Run.Setup.Guests()) > 0 {
		sections = append(sections, "A guest has the place that it would take. Its games count for it alone, and\nthe other bots' places and marks pass over it.\n")
	}
	for _, bot := range s.Bots {
		if bot.Faults > 0 {
			sections = append(sections, s.faults(bot, Label(bot.Name, bot.Guest)))
		}
	}
	for _, bot := range s.Opponents {
		if bot.Faults > 0 {
			sections = append(sections, s.faults(bot, OpponentLabel(bot.Name)))
		}
	}
	if len(s.Run.Setup.LeftOut) > 0 {
		sections = append(sections, s.leftOut())
	}
	if notice := s.notice(); notice != "" {
		sections = slices.Insert(sections, 0, notice)
	}
	_, err := io.WriteString(w, strings.Join(sections, "\n"))
	return err
}

func (s *Summary) notice() (notice string) {
	if s.Run.Partial {
		notice = fmt.Sprintf("PARTIAL: these results cover %s of %s.\n", text.Number(s.Games), text.Count(s.Run.Games, "game"))
	}
	if s.Run.Shard.Count > 1 {
		notice += fmt.Sprintf("This is %s alone: `judge merge` joins the shards into the whole run.\n", s.Run.Shard)
	}
	return notice
}

func (s *Summary) cellTable(cell standings.Cell) string {
	spec := s.Run.Setup.Game
	scores := make([]stats.Estimate, len(cell.Standings))
	for i, standing := range cell.Standings {
		scores[i] = standing.Score
	}
	intervals := Intervals(scores, text.Decimal)
	grid := text.NewGrid("place", "<bot", "mean score", "95% interval", "wins", "faults", "<")
	for i, standing := range cell.Standings {
		if standing.Games == 0 {
			grid.Add("", Label(standing.Bot, standing.Guest), "", "", "", "", "no games")
			continue
		}
		wins := ""
		if spec.Seats > 1 {
			wins = fmt.Sprintf("%.0f%%", 100*standing.WinRate)
		}
		grid.Add(strconv.Itoa(standing.Place), Label(standing.Bot, standing.Guest), text.Decimal(standing.Score.Value), intervals[i], wins, unlessZero(standing.Faults), remark(standing))
	}
	title := strings.TrimSpace(spec.Name + " " + spec.Describe(cell.Params))
	return fmt.Sprintf("%s: %s, %s\n%s", text.Line(title), text.Count(cell.Deals, "deal"), text.Count(cell.Games, "game"), grid)
}

// remark is terse, so that a usual row fits 80 columns. The legend explains it.
func remark(s standings.Standing) string {
	var remarks []string
	if s.MostlyRetired {
		remarks = append(remarks, retiredMark)
	}
	switch {
	case !s.Unclear():
	case s.Lead.MoreDeals > 0:
		remarks = append(remarks, unclearMark+" +"+text.Number(s.Lead.MoreDeals))
	case s.Lead.Value == 0:
		remarks = append(remarks, unclearMark+" level")
	default:
		remarks = append(remarks, unclearMark)
	}
	return strings.Join(remarks, " ")
}

func legend(cells []standings.Cell) (legend string) {
	explain := func(marked func(standings.Standing) bool, line string) {
		if slices.ContainsFunc(cells, func(cell standings.Cell) bool { return slices.ContainsFunc(cell.Standings, marked) }) {
			legend += line + "\n"
		}
	}
	explain(standings.Standing.Unclear, unclearMark+" The run can't tell this bot from the next one: their order may be luck.")
	explain(func(s standings.Standing) bool { return s.Unclear() && s.Lead.MoreDeals > 0 }, "  The number is about how many more deals would settle it.")
	explain(func(s standings.Standing) bool { return s.MostlyRetired }, retiredMark+" It was retired in most games, so it comes after the bots that were not.")
	return legend
}

func (s *Summary) leftOut() string {
	all := s.Run.Setup.LeftOut
	out := fmt.Sprintf("Left out, and so in no table: %s\n", text.Count(len(all), "submission"))
	for _, submission := range all {
		out += "  " + text.Line(submission.Name+": "+submission.Reason) + "\n"
	}
	return out
}

// overview is one row a bot, however many cells there are.
func (s *Summary) overview(cells []standings.Cell) string {
	title := fmt.Sprintf("%s: %s in %s", text.Line(s.Run.Setup.Game.Name), text.Count(s.Games, "game"), text.Count(len(cells), "cell"))
	more := fmt.Sprintf("Each cell's scores, intervals and deals needed are in %s.\n", text.Line(s.Run.Path("standings.csv")))
	if len(cells) > mostCellColumns {
		return title + "\n" + s.ratings(nil).String() + "\n" + more
	}
	return fmt.Sprintf("%s, with the place at each %s\n%s\n%s The run can't tell this bot from the next one in that cell.\n%s",
		title, text.Line(strings.Join(s.varied(), "/")), s.ratings(cells), unclearMark, more)
}

// varied names the parameters that differ between cells.
func (s *Summary) varied() []string {
	return slices.DeleteFunc(paramNames(s.Run.Setup.Game), func(name string) bool {
		return !slices.ContainsFunc(s.Cells, func(cell standings.Cell) bool { return cell.Params[name] != s.Cells[0].Params[name] })
	})
}

// ratings lists the bots by rating, with their places in the cells given.
func (s *Summary) ratings(cells []standings.Cell) *text.Grid {
	headings := []string{"place", "<bot", "rating", "95% interval"}
	places := map[string][]string{}
	for _, cell := range cells {
		var values []string
		for _, name := range s.varied() {
			values = append(values, cell.Params[name].String())
		}
		headings = append(headings, " "+strings.Join(values, "/")+" ")
		for _, standing := range cell.Standings {
			mark := " "
			if standing.Unclear() {
				mark = unclearMark
			}
			places[standing.Bot] = append(places[standing.Bot], unlessZero(standing.Place)+mark)
		}
	}
	whole := func(x float64) string { return strconv.Itoa(int(math.Round(x))) }
	estimates := make([]stats.Estimate, len(s.Ratings))
	for i, rating := range s.Ratings {
		estimates[i] = rating.Estimate
	}
	grid := text.NewGrid(headings...)
	for i, interval := range Intervals(estimates, whole) {
		rating, value := s.Ratings[i], "unrated"
		if rating.Place > 0 {
			value = whole(rating.Value)
		}
		grid.Add(append([]string{unlessZero(rating.Place), Label(rating.Bot, rating.Guest), value, interval}, places[rating.Bot]...)...)
	}
	return grid
}

func (s *Summary) faults(bot standings.Bot, label string) string {
	var kinds []string
	for _, kind := range bot.FaultKinds {
		kinds = append(kinds, text.Number(kind.Count)+" "+string(kind.Kind))
	}
	first := bot.FaultKinds[0]
	out := text.Line(fmt.Sprintf("%s was retired in %s of its %s (%s)", label, text.Number(bot.Faults), text.Count(bot.Games, "game"), strings.Join(kinds, ", "))) + "\n"
	out += first.Fault.Describe() + Hints(s.Run, first.First.Game.ID, first.First.Seat, bot.Name)
	if first.Kind == game.Crash {
		out += text.Field("again", "if the fix changes none of its files, as installing a module doesn't, add "+text.Command("--again", bot.Name)+" to judge run")
	}
	return out
}

// Hints says where a seat's log is, and how to play its part again.
func Hints(run *store.Run, gameID string, seat int, bot string) string {
	log := run.LogPath(bot, gameID)
	if _, err := os.Stat(log); err != nil {
		log = ""
	}
	return text.Field("log", text.Line(log)) + text.Field("reproduce", text.Line(Reproduce(run.Dir, gameID, seat)))
}

func unlessZero(n int) string {
	if n == 0 {
		return ""
	}
	return text.Number(n)
}

// Intervals writes intervals as "low to high", padded so that they line up in
// a column aligned to the right. One that is not Bounded is empty.
func Intervals(estimates []stats.Estimate, format func(float64) string) []string {
	width := 0
	for _, e := range estimates {
		if e.Bounded {
			width = max(width, len(format(e.High)))
		}
	}
	cells := make([]string, len(estimates))
	for i, e := range estimates {
		if high := format(e.High); e.Bounded {
			cells[i] = format(e.Low) + " to " + strings.Repeat(" ", width-len(high)) + high
		}
	}
	return cells
}
