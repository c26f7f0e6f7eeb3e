package report_test

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"botarena/judge/internal/game"
	"botarena/judge/internal/report"
	"botarena/judge/internal/report/replay"
	"botarena/judge/internal/report/tables"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/standings"
	"botarena/judge/internal/store"
	"botarena/judge/internal/testkit/replaytest"
	"botarena/judge/internal/testkit/runtest"
	"botarena/judge/internal/text"
)

// readCSV returns a run's table as rows by column name.
func readCSV(t *testing.T, run *store.Run, name string) (rows []map[string]string) {
	t.Helper()
	data, err := os.ReadFile(run.Path(name))
	check(t, err)
	lines, err := csv.NewReader(strings.NewReader(string(data))).ReadAll()
	check(t, err)
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, column := range lines[0] {
			row[column] = line[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestStandingsSortFilterAndAgreeWithTheCSV(t *testing.T) {
	summary := replaytest.Run(t, replaytest.Setup("clock", []int{0, 3, 300}, 3, "ada", "bo", "cyril", "crasher"))
	tab := openTab(t, writeReport(t, summary), "")
	tab.expect("h2", "Standings Score by cards Head to head Seat advantage Faults Time and memory Replays")
	tab.expect("#trend .axis-title.x", "cards (log scale)")
	tab.expectCount("#trend .series .shape", 4*3)
	tab.expectCount("#standings .interval .span", 4)

	tab.press(".bar", "300")
	names, means := tab.texts("#standings td.name .bot"), tab.texts("#standings td.estimate b")
	for _, row := range readCSV(t, summary.Run, "standings.csv") {
		if row["cards"] != "300" {
			continue
		}
		i := slices.Index(names, row["bot"])
		if strconv.Itoa(i+1) != row["place"] || math.Abs(game.Value(means[i]).Float()-game.Value(row["mean_score"]).Float()) > 0.051 {
			t.Errorf("row %d reads %s, but standings.csv has %v", i+1, means[i], row)
		}
	}

	tab.press("#standings", "Bot")
	tab.expect("#standings td.name .bot", "ada bo crasher cyril")
	tab.press("#standings", "Bot")
	tab.expect("#standings td.name .bot", "cyril crasher bo ada")
	tab.press("#standings", "Mean score")
	if sorted := tab.texts("#standings td.estimate b"); !slices.IsSortedFunc(sorted, func(a, b string) int { return game.Value(b).Compare(game.Value(a)) }) {
		t.Errorf("sorted by score, the scores are %v", sorted)
	}
	tab.do(chromedp.SendKeys(chromedp.CSS("#standings input"), "CY"))
	tab.expect("#standings td.name .bot", "cyril")

	for _, row := range readCSV(t, summary.Run, "head-to-head.csv") {
		if row["cards"] == "300" {
			tab.expect(fmt.Sprintf(".matrix tbody tr:nth-child(%d) td:nth-of-type(%d) small", slices.Index(names, row["bot"])+1, slices.Index(names, row["other_bot"])+1),
				row["times_ahead"]+"–"+row["times_level"]+"–"+row["times_behind"])
		}
	}

	tab.press("#faults", "Watch")
	tab.await(".seat-fault", "It ended without replying (exit status 1).")
}

func TestEveryClockGameEndsOnTheScoresOfGamesCSV(t *testing.T) {
	summary := replaytest.Run(t, replaytest.Setup("clock", []int{12}, 1, "ada", "bo", "crasher"))
	tab := openTab(t, writeReport(t, summary), "")
	for seats := range slices.Chunk(readCSV(t, summary.Run, "games.csv"), 3) {
		tab.press("#replays", seats[0]["game"][:9])
		tab.await(".viewer h3", seats[0]["game"])
		tab.expectCount(".token, .score, .card.met, .card.failed", 0)
		tab.press(".viewer", "Last move")
		tab.expectCount(".token", 24)
		for seat, row := range seats {
			panel := fmt.Sprintf(`[data-seat="%d"] `, seat)
			tab.expect(panel+".bot", row["bot"])
			tab.expect(panel+".score", row["score"])
			tab.expectCount(panel+".card.met", game.Value(row["met"]).Int())
			points := 0.0
			for _, worth := range tab.texts(panel + ".card b") {
				points += game.Value(worth).Float()
			}
			if row["fault"] != "" {
				points = min(points, 0)
			}
			if points != game.Value(row["score"]).Float() {
				t.Errorf("the cards shown come to %v, but games.csv has %v", points, row)
			}
		}
	}
}

func TestSteppingPlayingScrubbingAndLinks(t *testing.T) {
	summary := replaytest.Run(t, replaytest.Setup("clock", []int{12}, 1, "ada", "bo", "eve"))
	id := replaytest.First(summary.Run).ID
	tab := openTab(t, writeReport(t, summary), "#game="+id)
	for step := 1; step <= 24; step++ {
		tab.do(chromedp.KeyEvent(kb.ArrowRight))
		tab.expectCount(".token, .hand .placed", 2*step)
	}
	tab.expectCount(".card.open", 0)
	tab.do(chromedp.KeyEvent(kb.ArrowRight + kb.ArrowLeft + kb.ArrowLeft))
	tab.expect(".position", "22 of 24")
	tab.press(".viewer", "Play")
	tab.await(".position", "24 of 24")
	tab.press(".viewer", "First move")
	tab.press(".viewer", "Next move")
	tab.expect(".position", "1 of 24")
	tab.do(chromedp.Click(chromedp.CSS(".transport input")))
	tab.expect(".position", "12 of 24")

	tab.expectCount(".hand", 3)
	tab.press(".viewer", "Seat 1")
	tab.expectCount(".hand", 1)
	tab.expectCount(`[data-seat="1"] .hand`, 1)
	seen, link := tab.text(".viewer"), eval[string](tab, `document.querySelector(".permalink").hash`)
	if link != "#game="+id+"&move=12&seat=1" {
		t.Errorf("the link is %s", link)
	}
	tab.load(link)
	tab.expect(".viewer", seen)

	tab.load("#game=<b>gone&move=x")
	tab.expect("#replays .notice", "This page does not hold game <b>gone.")
}

func TestOtherGamesBoards(t *testing.T) {
	for name, board := range map[string]string{"memory": ".memory li", "four-cards": ".card-tables figure:first-child rect"} {
		t.Run(name, func(t *testing.T) {
			summary := replaytest.Run(t, replaytest.Setup(name, []int{4}, 1, "ada", "crasher"))
			row := readCSV(t, summary.Run, "games.csv")[0]
			tab := openTab(t, writeReport(t, summary), "#game="+row["game"])
			tab.expectCount(board, map[string]int{"memory": 8, "four-cards": 4}[name])
			revealed := tab.text(".stage")
			tab.press(".viewer", "Seat 0")
			if hidden := tab.text(".stage"); hidden == revealed {
				t.Errorf("the seat sees what everyone does: %q", hidden)
			}
			tab.press(".viewer", "Last move")
			tab.expect(".score", row["score"])
			tab.expect(".position", fmt.Sprintf("%[1]s of %[1]s", row["flips"]+row["moves"]))
			if name == "memory" {
				tab.expectCount(".memory i", 8)
			}
		})
	}
}

func TestHostileNamesLogsAndFramesStayText(t *testing.T) {
	const hostile = `crasher</script><img src=x onerror="document.title='owned'"><!--<script>`
	names := []string{hostile, "<b>=1+1", "__proto__", strings.Repeat("W", 100)}
	summary := replaytest.Run(t, replaytest.Setup("clock", []int{3, 10}, 2, names...))
	words := text.Block(replaytest.LastWords(hostile))
	inspect := func(path, fragment string) *tab {
		tab := openTab(t, path, fragment)
		if eval[bool](tab, `document.title === "owned" || document.images.length > 0 || document.scripts.length !== 2`) {
			t.Errorf("in %s, text became markup", path)
		}
		tab.do(chromedp.EmulateViewport(360, 740))
		if width := eval[int](tab, `document.documentElement.scrollWidth`); width > 360 {
			t.Errorf("on a phone, %s is %d pixels wide", path, width)
		}
		return tab
	}

	shown := inspect(writeReport(t, summary), "").texts("#standings td.name")
	if slices.Sort(shown); !slices.Equal(shown, slices.Sorted(slices.Values(names))) {
		t.Errorf("the standings name %q", shown)
	}

	out := writeFeedback(t, summary)
	crash := summary.Bots[slices.IndexFunc(summary.Bots, func(b standings.Bot) bool { return b.Faults > 0 })].FaultKinds[0].First.Game
	tab := inspect(filepath.Join(out, text.FileName(hostile), "feedback.html"), "#game="+crash.ID)
	tab.expect("h1", "Feedback for "+hostile)
	tab.expect("#faults .log", words)
	tab.press(".viewer", "Last move")
	tab.expect(".seat > .log", "log: "+words)

	r, err := replay.Load(summary.Run, crash)
	check(t, err)
	r.Story = game.TextFrames("first", replaytest.LastWords(hostile))
	path := filepath.Join(out, "game.html")
	check(t, store.WriteFile(path, func(w io.Writer) error { return report.WriteGame(w, r, game.Everyone) }))
	tab = inspect(path, "")
	tab.expect(".frame", "first")
	tab.press(".viewer", "Next move")
	tab.expect(".frame", words)
}

func TestAClassIsShownOneBotAtATime(t *testing.T) {
	s := replaytest.Setup("clock", []int{3, 10}, 1, class(14)...)
	s.Lineups = 40
	tab := openTab(t, writeReport(t, replaytest.Run(t, s)), "")
	tab.expectCount("#head-to-head tbody tr", 13)
	tab.expectCount("#trend .series.grey", 14-5)
	tab.press("#trend", tab.texts(".legend .bot")[13])
	tab.expectCount("#trend .series.grey", 14-6)
}

func TestRunsWithFewOrNoGames(t *testing.T) {
	s := replaytest.Setup("clock", []int{3, 10}, 1, "ada", "bo", "eve", "zed")
	for played, want := range map[int]string{0: "No game has been played yet.", 1: "Intervals need two deals."} {
		summary, err := tables.Summarize(runtest.Run(t, s, schedule.Shard{Index: 1, Count: 2}, firstOnly(played)))
		check(t, err)
		tab := openTab(t, writeReport(t, summary), "")
		tab.expect("header .notice:is(:first-of-type, :last-of-type)", fmt.Sprintf("These results are partial: they cover %d of 24 games. This is shard 1/2 alone. “judge merge” joins the shards into the whole run.", played))
		if all := tab.text("main"); !strings.Contains(all, want) || strings.Contains(all, "NaN") || strings.Contains(all, "undefined") {
			t.Errorf("with %d games, the page reads:\n%s", played, all)
		}
	}
}

func TestATeamsPageSaysWhichPlaceItShows(t *testing.T) {
	for want, cells := range map[string][]int{"Place, as retired in most games 3 of 3 bots": {2}, "Place by rating 2≈ of 3 bots, and may be luck: it could be 1 to 3": {2, 3}} {
		summary := replaytest.Run(t, replaytest.Setup("clock", cells, 1, "ada", "bo", "crasher"))
		summary.Ratings[2].Place = 2 // the crasher, which is third in the standings
		out := writeFeedback(t, summary)
		openTab(t, filepath.Join(out, "crasher", "feedback.html"), "").expect(".figure:first-child > *", want)
	}
}
