package wire

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
	"unicode/utf8"

	"botarena/judge/internal/game"
)

// FuzzReply checks that any line is either a fault, or a reply that reads as
// encoding/json would have it and that the journal can hold.
func FuzzReply(f *testing.F) {
	for _, rest := range []string{``, `}`, `"a": [1, 2], "b":"\ud800<"}`, `'a':1}`, `"a":True}`, `"a":NaN}`, "\"\xff\":\"\xfe\"}", `"a":1,"a":2}`,
		` "\u0061\"" : {"b":["}",{}]} , "c":"\\" } `} {
		f.Add([]byte(rest))
	}
	f.Fuzz(func(t *testing.T, rest []byte) {
		line := append([]byte("{"), rest...)
		reply, again := game.Reply{}, game.Reply{}
		if fault := ParseReply(reply, line, nil); fault != nil {
			if fault.Kind != game.Malformed || json.Valid(line) || fault.Fix == "" {
				t.Errorf("got %+v", fault)
			}
			return
		}
		var want game.Reply
		if err := json.Unmarshal(line, &want); err != nil || !reflect.DeepEqual(reply, want) {
			t.Errorf("read %q, but encoding/json reads %q (%v)", reply, want, err)
		}
		stored := Canonical(reply)
		if ParseReply(again, stored, nil) != nil || !utf8.Valid(stored) || bytes.ContainsAny(stored, "\n\x00") || !bytes.Equal(Canonical(again), stored) {
			t.Errorf("stored as %q", stored)
		}
	})
}
