package tables

import (
	"fmt"

	"botarena/judge/internal/record"
	"botarena/judge/internal/standings"
	"botarena/judge/internal/stats"
	"botarena/judge/internal/text"
)

// RepeatsNote says that deals were repeated, or is empty. It names no bot.
func RepeatsNote(cells []standings.Cell) string {
	var most standings.Standing
	for _, cell := range cells {
		for _, s := range cell.Standings {
			if s.Repeats > most.Repeats {
				most = s
			}
		}
	}
	if most.Repeats == 0 {
		return ""
	}
	return fmt.Sprintf("Deals that repeat the same requests and replies count once: a bot's %s count as %s. For variety, %s.",
		text.Count(most.Deals, "deal"), text.Number(most.Deals-most.Repeats), record.VarietyAdvice)
}

// RangeNote says what intervals can't allow for in a game without a range, or is empty.
func RangeNote(cells []standings.Cell) string {
	for _, cell := range cells {
		if !cell.HasRange && cell.Deals > 1 && cell.Deals < stats.SeenEnough {
			return "The referee gives no range of scores, so intervals and marks assume that no score can be worse or better than those seen."
		}
	}
	return ""
}
