package report

import (
	"bytes"
	"encoding/json"
	"io"
	"os"

	"botarena/judge/internal/report/replay"
	"botarena/judge/internal/report/tables"
	"botarena/judge/internal/text"
)

// WriteLive writes a page that gets its data from the server that it came from.
func WriteLive(w io.Writer) error { return blankPage("live", "judge").render(w) }

// RunSoFar is a live page's data for a run in progress: its standings and faults.
func RunSoFar(summary *tables.Summary) (json.RawMessage, error) {
	p, err := newRunPage(summary, "running")
	if err != nil {
		return nil, err
	}
	return encode(p), nil
}

// ReadData is a live page's data for a report that has been written.
func ReadData(path string) (json.RawMessage, error) {
	page, err := os.ReadFile(path)
	_, page, _ = bytes.Cut(page, []byte(`id="data">`))
	page, _, _ = bytes.Cut(page, []byte("</script>"))
	return bytes.TrimSpace(page), err
}

// GamesSoFar is a live page's data for games of one setup, which need not be
// over. It holds what the point of view knows of them, their bots' names, and
// the table's state.
func GamesSoFar(games []*replay.Replay, from int, table any) json.RawMessage {
	p := newPage(games[0].Setup, "play", capitalized(games[0].Setup.Game.Name))
	p.Table = table
	for _, r := range games {
		shown := p.newReplay(r, from, alone)
		for seat, bot := range r.Bots {
			shown.Seats[seat].Bot = text.Line(bot.Name)
		}
		p.Replays = append(p.Replays, encode(shown))
	}
	return encode(p)
}
