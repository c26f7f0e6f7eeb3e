package clock

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"botarena/judge/internal/game"
	"botarena/judge/internal/text"
)

// A guide is not given the deal: it learns its round from the seats' requests.
type guide struct {
	round
	asked [seats]request
}

// A request is a keep or a turn.
type request struct {
	Type  string
	Hand  []string
	Cards []card
	Open  []int
	Moves []viewedMove
}

// Guide implements game.Guided.
func (Rules) Guide(game.Deal) game.Guide {
	return &guide{round: round{layout: layout{Hands: make([]string, seats), Dealt: make([][]card, seats)}}}
}

// Asked tells the moves that the judge made for retired seats.
func (g *guide) Asked(seat int, line []byte) (news []game.Move) {
	var r request
	json.Unmarshal(line, &r) // the rules wrote it
	if r.Type == "keep" {
		g.Hands[seat], g.Dealt[seat] = strings.Join(r.Hand, ""), r.Cards
	}
	for g.asked[seat] = r; len(g.moves) < len(r.Moves); {
		m := r.Moves[len(g.moves)]
		news = append(news, g.placed(m.Seat, m.Letter, m.Hour))
	}
	return news
}

func (g *guide) placed(seat int, letter string, hour int) game.Move {
	g.place(move{seat, letter[0], hour})
	return game.Move{Seat: seat, Words: fmt.Sprintf("places %s at %d", letter, hour), Public: true}
}

func (g *guide) Answered(seat int, reply game.Reply) []game.Move {
	r := g.asked[seat]
	if r.Type == "turn" {
		letter, _ := reply.Text("letter")
		hour, _ := reply.Int("hour")
		g.chosen[seat]++
		return []game.Move{g.placed(seat, letter, hour)}
	}
	indexes, _ := reply.Indexes("keep", len(r.Cards))
	var listed []string
	for _, index := range indexes {
		if g.kept[seat] = append(g.kept[seat], r.Cards[index]); len(listed) < offeredCards {
			listed = append(listed, string(r.Cards[index]))
		}
	}
	words := fmt.Sprintf("holds %s and keeps %s of %s", strings.Join(r.Hand, " "), text.Number(len(indexes)), text.Count(len(r.Cards), "card"))
	return []game.Move{{Seat: seat, Words: strings.Join(append([]string{words}, wrap("  kept:", listed, len(indexes))...), "\n")}}
}

func (*guide) Intro() string {
	return fmt.Sprintf("Keep some cards, then take turns to place your letters, %d to an hour.\n"+
		"A<B is met if B ends up 1 to %d hours clockwise of A. A card that fails costs %d.", slotsPerHour, reach, -penalty)
}

func (g *guide) Prompt(seat int) (board, question string) {
	r := g.asked[seat]
	hand := "Your letters: " + strings.Join(r.Hand, " ") + "\n"
	if r.Type == "keep" {
		return hand + offer(r), "Cards to keep (like 0 2, all or none)"
	}
	return face(r.Moves) + "\n" + progress(g.kept[seat], r) + hand, fmt.Sprintf("Letter and hour (like %s %d)", r.Hand[0], r.Open[0])
}

var placement = regexp.MustCompile(`^([A-Z])[\s,@]*(?:AT\s*)?(\d{1,9})$`)

func (g *guide) Read(seat int, typed string) (any, error) {
	r := g.asked[seat]
	if r.Type == "keep" {
		indexes, err := game.ReadIndexes(typed, "card", len(r.Cards))
		return map[string]any{"keep": indexes}, err
	}
	parts := placement.FindStringSubmatch(strings.ToUpper(typed))
	if parts == nil {
		return nil, errors.New("type one of your letters and then an hour")
	}
	letter := parts[1]
	switch hour, _ := strconv.Atoi(parts[2]); {
	case !slices.Contains(r.Hand, letter):
		return nil, fmt.Errorf("you don't hold %s: choose %s", letter, text.Or(r.Hand))
	case hour < 1 || hour > hours:
		return nil, fmt.Errorf("there is no hour %d: hours run from 1 to %d", hour, hours)
	case !slices.Contains(r.Open, hour):
		return nil, fmt.Errorf("hour %d is full: choose %s", hour, text.Or(strings.Fields(strings.Trim(fmt.Sprint(r.Open), "[]"))))
	default:
		return map[string]any{"letter": letter, "hour": hour}, nil
	}
}
