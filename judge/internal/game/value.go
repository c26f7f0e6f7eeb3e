package game

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"botarena/judge/internal/game/jsonline"
	"botarena/judge/internal/text"
)

// A Value is a parameter or a detail: a number, a text or a truth value, held
// as its JSON literal so that it can be compared and hashed as it is.
type Value string

// A Kind is the type of a Value, as messages name it.
type Kind string

const (
	Whole    Kind = "a whole number"
	Fraction Kind = "a number"
	Textual  Kind = "a text"
	Truth    Kind = "true or false"
)

func Int(n int) Value   { return Value(strconv.Itoa(n)) }
func Bool(b bool) Value { return Value(strconv.FormatBool(b)) }

// Float writes a finite number in its shortest plain form.
func Float(f float64) Value {
	if f == 0 {
		return "0" // never -0
	}
	return Value(strconv.FormatFloat(f, 'f', -1, 64))
}

func Text(s string) Value { return Value(jsonline.Quote(s)) }

func (v Value) Kind() Kind {
	switch {
	case strings.HasPrefix(string(v), `"`):
		return Textual
	case v == "true" || v == "false":
		return Truth
	case strings.ContainsAny(string(v), ".eE"):
		return Fraction
	}
	return Whole
}

// IsNumber reports whether v is Whole or a Fraction.
func (v Value) IsNumber() bool { return v.Kind() == Whole || v.Kind() == Fraction }

// Float is v as a number, or 0 if it is none.
func (v Value) Float() float64 {
	f, _ := strconv.ParseFloat(string(v), 64)
	return f
}

func (v Value) Int() int { return int(v.Float()) }

// String is v as people write it: a text has no quotes.
func (v Value) String() string {
	if v.Kind() != Textual {
		return string(v)
	}
	return jsonline.Unquote(string(v))
}

// Compare orders numbers by size and everything else by spelling.
func (v Value) Compare(other Value) int {
	return cmp.Or(cmp.Compare(v.Float(), other.Float()), cmp.Compare(v, other))
}

func (v Value) MarshalJSON() ([]byte, error) { return []byte(v), nil }

func (v *Value) UnmarshalJSON(literal []byte) error {
	if strings.IndexByte("{[n", literal[0]) >= 0 {
		return fmt.Errorf("%s is not a number, a text, true or false", text.Clip(string(literal), 40))
	}
	*v = Value(literal)
	if v.Kind() == Textual {
		*v = Text(v.String())
	}
	return nil
}
