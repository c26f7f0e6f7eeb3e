package builtin

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"botarena/judge/internal/testkit"
)

// A player is a running sample.
type player struct {
	t   *testing.T
	in  *json.Encoder
	out *json.Decoder
}

func launch(t *testing.T, cmd *exec.Cmd) player {
	t.Helper()
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		in.Close()
		if err := cmd.Wait(); err != nil {
			t.Errorf("%s: %v once stdin closed", cmd, err)
		}
	})
	return player{t, json.NewEncoder(in), json.NewDecoder(out)}
}

// buildSample builds a Go sample by the path that released arenas give.
func buildSample(t *testing.T, dir string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "bot")
	cmd := exec.Command("go", "build", "-o", program, "./sample-bots/go/"+dir)
	cmd.Dir = testkit.Path()
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return program
}

func goSample(t *testing.T, kind string) player {
	t.Helper()
	return launch(t, exec.Command(buildSample(t, kind)))
}

func pythonSample(t *testing.T, file string) player {
	t.Helper()
	return launch(t, exec.Command("python3", testkit.Path("sample-bots", "python", file)))
}

type message map[string]any

type reply struct {
	Ready, Reusable bool
	Keep            []int
	Letter          string
	Hour            int
}

func (p player) tell(m message) {
	if err := p.in.Encode(m); err != nil {
		p.t.Fatal(err)
	}
}

// ask sends a request, after a message from some future judge.
func (p player) ask(m message) (r reply) {
	p.tell(message{"type": "news", "cards": 3, "hand": "shake", "seed": "pip"})
	p.tell(m)
	if err := p.out.Decode(&r); err != nil {
		p.t.Fatalf("no reply to %s: %v", m["type"], err)
	}
	return r
}

// play plays a game against random moves, and returns all that the bot chose.
func (p player) play(cards, seed int) string {
	rng := rand.New(rand.NewPCG(1, 0))
	letters := func(n int) (names []string) {
		for _, l := range rng.Perm(24)[:n] {
			names = append(names, string(rune('A'+l)))
		}
		return names
	}
	const seat = 1
	hands := slices.Collect(slices.Chunk(letters(24), 8))
	dealt := make([]string, cards)
	for i := range dealt {
		dealt[i] = strings.Join(letters(2+i%4), "<")
	}

	if r := p.ask(message{"type": "start", "seat": seat, "seed": seed}); !r.Ready || !r.Reusable {
		p.t.Fatalf("replied %+v to start", r)
	}
	keep := p.ask(message{"type": "keep", "hand": hands[seat], "cards": dealt}).Keep
	if keep == nil {
		p.t.Fatal("keep is not a list")
	}
	slots := []int{1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9, 10, 10, 11, 11, 12, 12}
	var moves []message
	for turn := range 24 {
		hand, open := hands[turn%3], slices.Compact(slices.Clone(slots))
		r := reply{Letter: hand[0], Hour: open[rng.IntN(len(open))]}
		if turn%3 == seat {
			r = p.ask(message{"type": "turn", "hand": hand, "open": open, "moves": moves})
		}
		letter, slot := slices.Index(hand, r.Letter), slices.Index(slots, r.Hour)
		if letter < 0 || slot < 0 {
			p.t.Fatalf("%+v is illegal with %v and hours %v", r, hand, open)
		}
		hands[turn%3], slots = slices.Delete(hand, letter, letter+1), slices.Delete(slots, slot, slot+1)
		moves = append(moves, message{"seat": turn % 3, "letter": r.Letter, "hour": r.Hour})
	}
	p.tell(message{"type": "end", "scores": []int{0, 0, 0}})
	return fmt.Sprint(keep, moves)
}

func TestSamplesRepeatFromTheirSeedInOneProcess(t *testing.T) {
	for _, sample := range []struct {
		launch   func(*testing.T, string) player
		name     string
		usesSeed bool
	}{
		{goSample, "random", true},
		{goSample, "greedy", false},
		{goSample, "champion", true},
		{pythonSample, "random_bot.py", true},
		{pythonSample, "greedy.py", false},
	} {
		t.Run(sample.name, func(t *testing.T) {
			p := sample.launch(t, sample.name)
			first := p.play(10, 1)
			p.play(0, 1)
			p.play(100_000, 1)
			if again := p.play(10, 1); again != first {
				t.Errorf("one seed gave two games:\n%s\n%s", first, again)
			}
			if differs := p.play(10, 2) != first; differs != sample.usesSeed {
				t.Errorf("another seed changed the game: %v, want %v", differs, sample.usesSeed)
			}
		})
	}
}

func TestGreedyPlaysAlikeInGoAndPython(t *testing.T) {
	inGo, inPython := goSample(t, "greedy"), pythonSample(t, "greedy.py")
	for _, cards := range []int{1, 3, 10, 50, 1000} {
		if a, b := inGo.play(cards, 1), inPython.play(cards, 1); a != b {
			t.Errorf("%d cards:\n%s\n%s", cards, a, b)
		}
	}
}

// The champion computes with floats, yet must play alike on every processor.
func TestChampionPlaysAlikeEverywhere(t *testing.T) {
	p := goSample(t, "champion")
	for cards, want := range map[int]uint32{10: 0xa408f191, 1000: 0xab8e38bd} {
		if got := crc32.ChecksumIEEE([]byte(p.play(cards, 1))); got != want {
			t.Errorf("%d cards: the game's checksum is %#x, want %#x", cards, got, want)
		}
	}
}
