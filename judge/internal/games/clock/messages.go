package clock

import "strconv"

var (
	keepKeys = []string{"keep"}
	turnKeys = []string{"letter", "hour"}
)

// messages writes one game's requests into a buffer that they share. They are
// most of what the judge writes, and hold nothing that needs escaping.
type messages struct {
	buffer  []byte
	history []byte // the first written moves, as JSON
	written int
}

func newMessages() *messages {
	const longestTurn = 1 << 10
	return &messages{buffer: make([]byte, 0, longestTurn), history: make([]byte, 0, longestTurn)}
}

func (m *messages) keep(hand []byte, cards []card) []byte {
	b := append(m.begin("keep", hand), `"cards":[`...)
	for i, c := range cards {
		b = append(append(append(comma(b, i), '"'), c...), '"')
	}
	m.buffer = append(b, "]}"...)
	return m.buffer
}

func (m *messages) turn(hand []byte, open []int, moves []move) []byte {
	for ; m.written < len(moves); m.written++ {
		made := moves[m.written]
		h := append(comma(m.history, m.written), `{"seat":`...)
		h = append(strconv.AppendInt(h, int64(made.seat), 10), `,"letter":"`...)
		h = append(append(h, made.letter), `","hour":`...)
		m.history = append(strconv.AppendInt(h, int64(made.hour), 10), '}')
	}
	b := append(m.begin("turn", hand), `"open":[`...)
	for i, hour := range open {
		b = strconv.AppendInt(comma(b, i), int64(hour), 10)
	}
	b = append(append(b, `],"moves":[`...), m.history...)
	m.buffer = append(b, "]}"...)
	return m.buffer
}

func (m *messages) begin(kind string, hand []byte) []byte {
	b := append(append(append(m.buffer[:0], `{"type":"`...), kind...), `","hand":[`...)
	for i, letter := range hand {
		b = append(comma(b, i), '"', letter, '"')
	}
	return append(b, "],"...)
}

// comma separates a list's item from the one before it.
func comma(b []byte, item int) []byte {
	if item > 0 {
		b = append(b, ',')
	}
	return b
}
