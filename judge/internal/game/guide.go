package game

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"botarena/judge/internal/text"
)

// Guided marks Rules that can put a game into words while it is played.
// Without it, people read and write the game's JSON.
type Guided interface {
	Guide(deal Deal) Guide
}

// A Guide follows one game. It is told of each request, and of each reply that
// the rules accepted, and returns the moves that are news.
type Guide interface {
	Asked(seat int, request []byte) []Move
	Answered(seat int, reply Reply) []Move

	// Intro tells a person the aim of the game.
	Intro() string
	// Prompt shows a seat what it knows, and asks for its answer to its last request.
	Prompt(seat int) (board, question string)
	// Read turns what a person typed into a reply, or says what is wrong with it.
	Read(seat int, typed string) (reply any, err error)
}

// A Move is what a seat did, in words such as "places F at 12".
type Move struct {
	Seat   int
	Words  string
	Public bool // the other seats may know it
}

// ReadIndexes reads what a person typed to choose among n things, counted from
// 0: some numbers, "all", or "none", which an empty line also means.
func ReadIndexes(typed, noun string, n int) ([]int, error) {
	indexes := []int{}
	switch strings.ToLower(typed) {
	case "none":
		return indexes, nil
	case "all":
		for index := range n {
			indexes = append(indexes, index)
		}
		return indexes, nil
	}
	seen := make([]bool, n)
	for word := range strings.FieldsFuncSeq(typed, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		index, err := strconv.Atoi(word)
		switch {
		case n == 0:
			return nil, fmt.Errorf("there is no %s to choose: type none", noun)
		case err != nil || index < 0 || index >= n:
			return nil, fmt.Errorf("there is no %s %s: type numbers from 0 to %d, or all, or none", noun, text.Clip(word, 20), n-1)
		case seen[index]:
			return nil, fmt.Errorf("%s %d is there twice: type it once", noun, index)
		}
		seen[index], indexes = true, append(indexes, index)
	}
	return indexes, nil
}
