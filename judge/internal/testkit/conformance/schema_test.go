package conformance

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	suite "botarena/judge/internal/command/conformance"
	"botarena/judge/internal/game"
	"botarena/judge/internal/games"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/testkit"
)

// A folder is the schemas in one folder of schema/.
type folder struct {
	t       *testing.T
	schemas map[string]func([]byte) error
	unused  map[string]bool
}

func loadSchemas(t *testing.T, name string) *folder {
	f := &folder{t, map[string]func([]byte) error{}, map[string]bool{}}
	for _, path := range must(filepath.Glob(testkit.Path("schema", name, "*.schema.json"))) {
		kind := strings.TrimSuffix(filepath.Base(path), ".schema.json")
		f.schemas[kind], f.unused[kind] = testkit.Schema(t, filepath.Join(name, filepath.Base(path))), true
	}
	return f
}

func (f *folder) validate(kind string, line []byte) error {
	f.t.Helper()
	if f.schemas[kind] == nil {
		f.t.Fatalf("there is no schema for %s: %s", kind, line)
	}
	delete(f.unused, kind)
	return f.schemas[kind](line)
}

func (f *folder) check(kind string, line []byte) {
	f.t.Helper()
	if err := f.validate(kind, line); err != nil {
		f.t.Fatalf("%s: %v", line, err)
	}
}

func (f *folder) checkAllUsed() {
	f.t.Helper()
	if len(f.unused) > 0 {
		f.t.Errorf("no traffic was checked against %v", slices.Sorted(maps.Keys(f.unused)))
	}
}

// tapped is program with its stdin and stdout copied to two files in dir.
func tapped(program setup.Program, dir string) (tap setup.Program, read func() (in, out [][]byte)) {
	// Each line is saved before it is passed on, so none is lost to a kill.
	const tee = `copy() { while IFS= read -r line; do printf '%s\n' "$line" >>"$1"; printf '%s\n' "$line"; done; }
		dir=$1; shift; copy "$dir/in" | "$@" | copy "$dir/out"`
	lines := func(name string) [][]byte {
		return slices.Collect(bytes.Lines(must(os.ReadFile(filepath.Join(dir, name)))))
	}
	program.Argv = append([]string{"/bin/sh", "-c", tee, "sh", dir}, program.Argv...)
	return program, func() (in, out [][]byte) { return lines("in"), lines("out") }
}

// Every sample bot plays seat 0 once, with a tap on its pipes.
func TestBotTrafficFitsTheSchemas(t *testing.T) {
	eachGame(t, func(t *testing.T, s *subject) {
		protocol, own := loadSchemas(t, "protocol"), loadSchemas(t, s.setup.Game.Name)
		s.setup.Reuse = setup.NoReuse
		play := s.newEngine()
		for _, bot := range s.bots {
			g, spy := s.seat(1, s.weak), *bot
			var read func() (in, out [][]byte)
			spy.Program, read = tapped(bot.Program, t.TempDir())
			g.Bots[0] = &spy
			rec := play(g).Record
			if fault := rec.Seats[0].Fault; fault != nil {
				t.Fatalf("%s: %s", bot.Name, fault.Detail())
			}
			in, out := read()
			protocol.check("start", in[0])
			protocol.check("ready", out[0])
			for i := 1; i < len(out); i++ {
				kind := field[string](in[i], "type")
				protocol.check("request", in[i])
				own.check(kind, in[i])
				own.check(kind+"-reply", out[i])
			}
			// A slow tap may be killed before it has copied the last line.
			exchanges := must(games.Replay(s.setup, g.Deal, rec)).Exchanges
			protocol.check("end", exchanges[len(exchanges)-1].Sent)
		}
		protocol.checkAllUsed()
		own.checkAllUsed()
	})
}

func TestRefereeTrafficFitsTheSchemas(t *testing.T) {
	for _, name := range []string{"cluedo", "goofspiel"} {
		s, schemas := newSubject(t, name), loadSchemas(t, "referee")
		program, read := tapped(s.setup.Referee.Program, t.TempDir())
		s.useReferee(program)
		for _, third := range []game.Reply{nil, {}} {
			must(0, s.play(s.deal(1), s.strong, &suite.Slip{Request: 2, Reply: third}).Err)
		}
		in, out := read()
		delete(schemas.unused, "foul") // neither game has fouls
		for _, line := range slices.Concat(in, out) {
			schemas.check(field[string](line, "type"), line)
		}
		schemas.checkAllUsed()
	}
}

func TestSchemasRefuseJunkReplies(t *testing.T) {
	eachGame(t, func(t *testing.T, s *subject) {
		own := loadSchemas(t, s.setup.Game.Name)
		for _, e := range s.play(s.deal(1), s.strong, nil).Exchanges {
			for key := range e.Reply {
				for _, value := range []string{"null", "-1", `"?"`, "[0,0]"} {
					reply := maps.Clone(e.Reply)
					reply[key] = []byte(value)
					if line := must(json.Marshal(reply)); own.validate(field[string](e.Message, "type")+"-reply", line) == nil {
						t.Fatalf("the schema accepts %s", line)
					}
				}
			}
		}
	})
}
