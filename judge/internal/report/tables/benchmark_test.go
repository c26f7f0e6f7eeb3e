package tables

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"botarena/judge/internal/game"
	"botarena/judge/internal/record"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/store"
	"botarena/judge/internal/testkit/runtest"
)

// runVariable makes the test binary write the tables of a run, and no more.
const runVariable = "JUDGE_BENCHMARK_RUN"

func TestMain(m *testing.M) {
	dir := os.Getenv(runVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	run, err := store.Open(dir)
	if err == nil {
		_, err = Write(run)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	// The peak in rusage would include the parent's. macOS has no such file.
	status, _ := os.ReadFile("/proc/self/status")
	os.Stdout.Write(status)
}

// BenchmarkWrite opens a run and writes its tables in a process of its own, so
// that the peak memory is theirs alone. A million games need 2 GB of disk.
func BenchmarkWrite(b *testing.B) {
	for _, c := range []struct{ seats, bots, cells, deals, lineups int }{
		{3, 60, 10, 34, 100}, {3, 60, 10, 334, 100}, {3, 3, 1, 333_334, 0}, {1, 2, 1, 500_000, 0},
	} {
		names := make([]string, c.bots)
		for i := range names {
			names[i] = fmt.Sprint("team-", i)
		}
		s := runtest.Setup(c.seats, c.deals, names...)
		s.Lineups, s.Seatings, s.Cells, s.Game.Details = c.lineups, setup.Rotate, nil, []string{"kept", "met"}
		for size := range c.cells {
			s.Cells = append(s.Cells, game.Params{"size": game.Int(size), "mode": game.Text("a")})
		}
		b.Run(fmt.Sprintf("games=%v,bots=%d", schedule.Measure(s).Games, c.bots), func(b *testing.B) { benchmarkWrite(b, s) })
	}
}

func benchmarkWrite(b *testing.B, s *setup.Setup) {
	var moves record.Play // as long as Clock's
	for i := range 27 {
		moves.Seats, moves.Replies = append(moves.Seats, i%s.Game.Seats), append(moves.Replies, json.RawMessage(`{"hour":12,"letter":"F"}`))
	}
	rule := runtest.Rule(func(g schedule.Game, seat int) record.Seat {
		return record.Seat{Score: runtest.Luck(g, 30, g.ID, g.Bots[seat].Name), Details: []game.Value{"7", "4"}, Timing: runtest.Typical}
	})
	run := runtest.Run(b, s, schedule.Shard{}, func(g schedule.Game) *record.Record {
		rec := rule.Record(g)
		rec.Play = moves
		return rec
	})
	for b.Loop() {
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), runVariable+"="+run.Dir)
		out, err := child.CombinedOutput()
		if err != nil {
			b.Fatalf("%v: %s", err, out)
		}
		var kibibytes float64
		if _, peak, found := strings.Cut(string(out), "VmHWM:"); found {
			fmt.Sscan(peak, &kibibytes)
			b.ReportMetric(kibibytes*1024/1e6, "peak-MB")
		}
		b.ReportMetric((child.ProcessState.UserTime() + child.ProcessState.SystemTime()).Seconds(), "cpu-s")
	}
}
