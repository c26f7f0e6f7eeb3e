package replay

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"botarena/judge/internal/game"
	"botarena/judge/internal/report/tables"
	"botarena/judge/internal/text"
)

// WriteText tells the game for a terminal. Each fault ends with what hints
// returns for its seat.
func (r *Replay) WriteText(w io.Writer, from int, hints func(seat int) string) error {
	out := bufio.NewWriter(w)
	out.WriteString(r.Title())
	if from != game.Everyone {
		fmt.Fprintf(out, ", as seat %d knew it", from)
	}
	out.WriteString("\n")
	frames := r.Frames(from)
	for i, frame := range frames {
		if i <= 1 || i == len(frames)-1 {
			out.WriteString("\n") // sets off the opening and the end
		}
		fmt.Fprintln(out, strings.TrimRight(frame, "\n"))
	}
	fmt.Fprintf(out, "\n%s", r.results(from))
	for seat, result := range r.Seats {
		if result.Fault != nil && Knows(from, seat) {
			fmt.Fprintf(out, "\nSeat %d (%s) was retired %s\n%s%s", seat, text.Line(result.Bot), when(result.Fault.Request), DescribeFault(result.Fault), hints(seat))
		}
	}
	return out.Flush()
}

func (r *Replay) results(from int) *tables.Grid {
	headings := []string{"seat", "<bot", "score", "rank"}
	for _, name := range r.Run.Setup.Game.Details {
		headings = append(headings, " "+name)
	}
	grid := tables.NewGrid(headings...)
	for seat, result := range r.Seats {
		row := []string{strconv.Itoa(seat), "", game.Float(result.Score).String()}
		if Knows(from, seat) {
			row[1] = result.Bot
			row = append(row, strconv.Itoa(result.Rank))
			for _, detail := range result.Details {
				row = append(row, detail.String())
			}
		}
		grid.Add(row...)
	}
	return grid
}

// Hints says where a seat's log is, and how to play its part again.
func (r *Replay) Hints(seat int) string {
	log := r.Run.LogPath(r.Seats[seat].Bot, r.ID)
	if _, err := os.Stat(log); err != nil {
		log = ""
	}
	return Field("log", log) + Field("reproduce", tables.Reproduce(r.Run.Dir, r.ID, seat))
}

// DescribeFault says all that is known of a fault, the bot's own words too.
func DescribeFault(fault *game.Fault) string {
	return Field(string(fault.Kind), fault.What) + Field("it wrote", fault.Output) + Field("fix", fault.Cure)
}

// Field is an indented line that is safe to print, or nothing for no value.
func Field(label, value string) string {
	const width = len("  reproduce: ")
	if value = strings.TrimSpace(text.Block(value)); value == "" {
		return ""
	}
	return fmt.Sprintf("%-*s%s\n", width, "  "+text.Line(label)+":", strings.ReplaceAll(value, "\n", "\n"+strings.Repeat(" ", width)))
}

// when places a seat's request, counted as game.Fault does.
func when(request int) string {
	if request == 0 {
		return "at start"
	}
	return "at request " + text.Number(request)
}

// WriteLines writes exactly what a seat was sent.
func (r *Replay) WriteLines(w io.Writer, seat int) error {
	out := bufio.NewWriter(w)
	for _, exchange := range r.Heard(seat) {
		out.Write(exchange.Sent)
		out.WriteByte('\n')
	}
	return out.Flush()
}
