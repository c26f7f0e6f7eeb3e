package schedule

import (
	"fmt"
	"strconv"
	"strings"
)

// A Shard is every Count-th game of a plan, from the Index-th on. Neighbouring
// games cost about the same, so shards do too. The zero Shard is all games.
type Shard struct {
	Index int `json:"index"` // from 1
	Count int `json:"count"`
}

// ParseShard reads "I/N".
func ParseShard(s string) (Shard, error) {
	first, second, _ := strings.Cut(s, "/")
	index, indexErr := strconv.Atoi(first)
	count, countErr := strconv.Atoi(second)
	if indexErr != nil || countErr != nil || index < 1 || index > count || count > MaxGames {
		return Shard{}, fmt.Errorf("%q is not a shard: write I/N with I from 1 to N, as in 1/4", s)
	}
	return Shard{index, count}, nil
}

func (s Shard) String() string {
	if s.Count == 0 {
		return "the whole run"
	}
	return fmt.Sprintf("shard %d/%d", s.Index, s.Count)
}

// Share is how many of a plan's games fall to the shard.
func (s Shard) Share(games int) int {
	if s.Count == 0 {
		return games
	}
	return (games + s.Count - s.Index) / s.Count
}

func (s Shard) holds(position int) bool { return s.Count == 0 || position%s.Count == s.Index-1 }
