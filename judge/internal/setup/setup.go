// Package setup is an arena with every default filled in and every bot found.
// It is stored in run.json, and is all that a run's plan depends on.
package setup

import (
	"encoding/json"
	"time"

	"botarena/judge/internal/game"
	"botarena/judge/internal/sandbox"
)

// A Setup is a resolved arena. Its paths are absolute.
type Setup struct {
	File    string    `json:"file"` // the arena file
	Game    game.Spec `json:"game"`
	Referee *Referee  `json:"referee,omitempty"` // nil for a game of the judge's own
	Seed    string    `json:"seed"`

	// Cells are complete, distinct and in the order of Game.Compare.
	Cells []game.Params `json:"cells"`
	// Deals is the number generated for each cell, unless there is a DealsFile.
	Deals     int        `json:"deals,omitempty"`
	DealsFile string     `json:"deals_file,omitempty"`
	FileDeals []FileDeal `json:"-"` // in the file's order

	Bots     []*Bot   `json:"bots"` // in the byte order of their names
	Seatings Seatings `json:"seatings"`
	Lineups  int      `json:"lineups,omitempty"` // 0 plays them all

	LeftOut []LeftOut `json:"left_out,omitempty"` // in the byte order of their names

	Limits  Limits       `json:"limits"`
	Sandbox sandbox.Mode `json:"sandbox"`
	Reuse   bool         `json:"reuse"`
	Python  string       `json:"python"`

	// Private lists what no bot may read, wherever it lies: the arena file,
	// the deals file, the referee's files and the drop folders.
	Private []string `json:"-"`
}

// A Referee is a program that supplies the game.
type Referee struct {
	Program sandbox.Program `json:"program"`
	Hash    string          `json:"hash"`
}

// A FileDeal is a line of a deals file. It is played in every cell that
// agrees with its Params.
type FileDeal struct {
	ID     string          `json:"id"`
	Params game.Params     `json:"params"`
	Data   json.RawMessage `json:"data"`
}

// Fits reports whether the deal belongs to cell.
func (d FileDeal) Fits(cell game.Params) bool {
	for name, value := range d.Params {
		if cell[name] != value {
			return false
		}
	}
	return true
}

// A Bot is one entrant.
type Bot struct {
	Name string `json:"name"`
	// Hash covers whatever can change its play, and not where it is kept.
	Hash    string          `json:"hash"`
	Path    string          `json:"path,omitempty"` // its file or folder
	Builtin string          `json:"builtin,omitempty"`
	Adapter string          `json:"adapter,omitempty"`
	Build   []string        `json:"build,omitempty"`
	Program sandbox.Program `json:"program"`
}

// A LeftOut is a submission in a drop folder that can't be launched.
type LeftOut struct {
	Name   string `json:"name"`   // shared with no bot and no other LeftOut
	Reason string `json:"reason"` // with the fix; it may hold paths
}

// Bot returns the bot of that name, or nil.
func (s *Setup) Bot(name string) *Bot {
	for _, bot := range s.Bots {
		if bot.Name == name {
			return bot
		}
	}
	return nil
}

// Seatings says which orders of a lineup are played.
type Seatings string

const (
	AllSeatings Seatings = "all"
	Rotate      Seatings = "rotate"
)

// Limits are what one seat may use in one game.
type Limits struct {
	Startup time.Duration `json:"startup_ns"`
	Move    time.Duration `json:"move_ns"`
	Bank    time.Duration `json:"bank_ns"`
	Memory  int64         `json:"memory_bytes"`
}

// DefaultLimits apply where the arena file is silent.
var DefaultLimits = Limits{Startup: 10 * time.Second, Move: time.Second, Bank: 10 * time.Second, Memory: 1 << 30}
