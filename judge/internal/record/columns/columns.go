// Package columns names the fixed columns of the result tables.
package columns

import (
	"slices"
	"strings"
)

// Each table's fixed columns, in order. Parameters go first or, in Games,
// after the game; detail columns go last. A name added here is one that a
// released referee may already use, so new ones should be unlikely words.
var (
	Games      = []string{"game", "deal", "seat", "bot", "score", "rank", "fault"}
	Standings  = []string{"bot", "place", "games", "mean_score", "ci_low", "ci_high", "mean_rank", "win_rate", "faults", "clear_of_next", "more_deals"}
	HeadToHead = []string{"bot", "other_bot", "games", "times_ahead", "times_level", "times_behind", "mean_lead", "ci_low", "ci_high"}
	Ratings    = []string{"bot", "place", "rating", "ci_low", "ci_high", "clear_of_next"}
	Faults     = []string{"game", "seat", "bot", "fault", "detail"}
	Timings    = []string{"bot", "games", "requests", "mean_startup_ms", "max_startup_ms", "mean_reply_ms", "max_reply_ms", "max_bank_used_ms", "mean_cpu_ms", "peak_memory_mib"}
)

// These are not reserved. One whose name a parameter has gets a prefix.
var (
	Stats     = []string{"bot", "stat", "mean", "replies"}
	Outcomes  = []string{"wins", "draws", "losses"}
	Places    = []string{"place_best", "place_worst"}
	Opponents = []string{"bot", "opponent", "games", "wins", "draws", "losses", "mean_score", "ci_low", "ci_high"}
)

// Reserved reports whether name is a fixed column's, which a parameter or a
// detail column may not take. Case is ignored, as spreadsheets and SQL do.
func Reserved(name string) bool {
	return slices.Contains(slices.Concat(Games, Standings, HeadToHead, Ratings, Faults, Timings), strings.ToLower(name))
}
