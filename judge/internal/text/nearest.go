package text

import (
	"strings"

	"github.com/xrash/smetrics"
)

// Nearest returns the candidate that word is most likely a misspelling of, or
// "" if none is close.
func Nearest(word string, candidates []string) string {
	word = strings.ToLower(Clip(word, 200))
	nearest, least := "", max(2, len(word)/3)+1
	for _, candidate := range candidates {
		distance := smetrics.WagnerFischer(word, strings.ToLower(candidate), 1, 1, 1)
		if distance < least && distance < min(len(word), len(candidate)) {
			nearest, least = candidate, distance
		}
	}
	return nearest
}
