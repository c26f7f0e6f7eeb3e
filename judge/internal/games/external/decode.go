package external

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"botarena/judge/internal/game"
	"botarena/judge/internal/text"
)

// An object is a JSON object from the referee, by exact key.
type object map[string]json.RawMessage

// A field says where a key's value goes, and how an error describes it.
type field struct {
	key      string
	into     any
	wanted   string
	optional bool
}

// parseLine splits a line into its type and its other keys.
func parseLine(line []byte) (string, object, *Error) {
	const fix = "write one JSON object a line to stdout, as Python's json.dumps does, and anything else to stderr"
	if !utf8.Valid(line) {
		return "", nil, mistake("write UTF-8", "wrote a line that is not UTF-8")
	}
	var o object
	if err := json.Unmarshal(line, &o); err != nil || o == nil {
		if bytes.Contains(line, []byte("NaN")) || bytes.Contains(line, []byte("Infinity")) {
			return "", nil, mistake("write finite numbers only: JSON has no NaN or Infinity", "wrote a line that is not a JSON object")
		}
		return "", nil, mistake(fix, "wrote a line that is not a JSON object")
	}
	var kind string
	if json.Unmarshal(o["type"], &kind) != nil || kind == "" {
		return "", nil, mistake(`give every message a "type": "game", "ask", "foul", "retire" or "result"`, `wrote a message without a "type"`)
	}
	delete(o, "type")
	return kind, o, nil
}

// read fills the fields from the object called name. It refuses other keys,
// so that a misspelt optional one doesn't vanish.
func (o object) read(name, example string, fields ...field) *Error {
	fix := "write it like " + example
	for _, key := range slices.Sorted(maps.Keys(o)) {
		if !slices.ContainsFunc(fields, func(f field) bool { return f.key == key }) {
			return mistake(fix, "wrote %s with the unknown key %s", name, quote(key))
		}
	}
	for _, f := range fields {
		value := o[f.key]
		switch {
		case value == nil || string(value) == "null":
			if !f.optional {
				return mistake(fix, "wrote %s without %q", name, f.key)
			}
		case json.Unmarshal(value, f.into) != nil:
			return mistake(fix, "wrote %s whose %q is %s, not %s", name, f.key, text.Clip(string(value), 40), f.wanted)
		}
	}
	return nil
}

// A whole is an integer, which some languages can only write like 3.0.
type whole int

func (w *whole) UnmarshalJSON(literal []byte) error {
	n, err := game.Reply{"": literal}.Int("")
	*w = whole(n)
	return err
}

// A number is a JSON number within maxMagnitude, and never null or -0.
type number float64

func (n *number) UnmarshalJSON(literal []byte) error {
	f, err := strconv.ParseFloat(string(literal), 64)
	if err == nil && math.Abs(f) > maxMagnitude {
		return strconv.ErrRange
	}
	if f != 0 {
		*n = number(f)
	}
	return err
}

// A scalar is a game.Value in the judge's own spelling.
type scalar struct {
	value    game.Value
	fraction bool // it was written like 1.0
}

func (s *scalar) UnmarshalJSON(literal []byte) error {
	if err := s.value.UnmarshalJSON(literal); err != nil || !s.value.IsNumber() {
		return err
	}
	var n number
	err := n.UnmarshalJSON(literal)
	s.fraction, s.value = s.value.Kind() == game.Fraction, game.Float(float64(n))
	return err
}

const wantedScalar = "a number within ±1e15, a string, true or false"

func quote(s string) string { return strconv.Quote(text.Clip(s, 40)) }

// sentence fits a referee's words into one of the judge's sentences.
func sentence(s string) string {
	return text.Clip(strings.TrimSuffix(strings.TrimSpace(s), "."), maxTextBytes)
}
