// Package lineup chooses who meets whom.
package lineup

// Balanced returns count distinct lineups of seats bots each, numbered from 0,
// for the deal with that number. count is less than the number possible.
func Balanced(bots, seats, count, deal int) [][]int {
	panic("not written yet")
}
