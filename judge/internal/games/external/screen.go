package external

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"botarena/judge/internal/game"
	"botarena/judge/internal/text"
)

// screen returns a reply as the referee gets it: the keys that it asked for,
// or null. A reply that could break the referee's JSON reader or swell the
// journal retires its seat instead.
func (r *round) screen(request game.Request, reply game.Reply) []byte {
	if reply == nil {
		return []byte("null")
	}
	kept := bytes.NewBufferString("{")
	for _, key := range request.Keys {
		if value := reply[key]; value != nil {
			if kept.Len() > 1 {
				kept.WriteByte(',')
			}
			kept.WriteString(string(game.Text(key)) + ":")
			_ = json.Compact(kept, value) // the table has parsed it
		}
	}
	kept.WriteByte('}')

	fault := hazard(kept.Bytes())
	if r.replyBytes[request.Seat] += kept.Len(); r.replyBytes[request.Seat] > maxReplyBytes {
		fault = malformed("send shorter replies", "its replies came to more than %s in one game", text.Bytes(maxReplyBytes))
	}
	if fault != nil {
		r.table.Retire(request.Seat, fault)
		return []byte("null")
	}
	return kept.Bytes()
}

// hazard finds what Go reads in valid, compact JSON but other languages may not.
func hazard(reply []byte) *game.Fault {
	if !utf8.Valid(reply) {
		return malformed("write UTF-8", "its reply is not UTF-8")
	}
	depth := 0
	for i := 0; i < len(reply); i++ {
		switch c := reply[i]; {
		case c == '[' || c == '{':
			if depth++; depth > maxReplyDepth {
				return malformed("send a flatter reply", "its reply is nested more than %d deep", maxReplyDepth)
			}
		case c == ']' || c == '}':
			depth--
		case c == '"':
			length, whole := scanString(reply[i:])
			if !whole {
				return malformed("write whole Unicode characters", `its reply holds half of a \u surrogate pair`)
			}
			i += length - 1
		case c == '-' || '0' <= c && c <= '9':
			literal := reply[i : i+bytes.IndexAny(reply[i:], ",]}")]
			if _, err := strconv.ParseFloat(string(literal), 64); err != nil || len(literal) > maxNumberBytes {
				return malformed(fmt.Sprintf("write numbers that fit a 64-bit float, in at most %d characters", maxNumberBytes),
					"its reply holds the number %s", text.Clip(string(literal), 20))
			}
			i += len(literal) - 1
		}
	}
	return nil
}

// scanString measures the string literal at the start of b, and reports
// whether each of its surrogates is in a pair.
func scanString(b []byte) (length int, whole bool) {
	escaped := func(i int) rune {
		if !bytes.HasPrefix(b[i:], []byte(`\u`)) {
			return 0
		}
		unit, _ := strconv.ParseUint(string(b[i+2:i+6]), 16, 16)
		return rune(unit)
	}
	i := 1
	for ; b[i] != '"'; i++ {
		if b[i] != '\\' {
			continue
		}
		if first := escaped(i); utf16.IsSurrogate(first) {
			if i += 6; utf16.DecodeRune(first, escaped(i)) == utf8.RuneError {
				return 0, false
			}
		}
		i++
	}
	return i + 1, true
}

func malformed(fix, format string, args ...any) *game.Fault {
	return &game.Fault{Kind: game.Malformed, What: fmt.Sprintf(format, args...), Fix: fix}
}
