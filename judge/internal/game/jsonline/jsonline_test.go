package jsonline

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"testing"
)

type object = map[string]json.RawMessage

func FuzzQuote(f *testing.F) {
	for _, s := range []string{"", "A", "A<B", `\"`, `\u0041\ud800`, "é\u2028\x7f", "\xff\n"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if want, _ := json.Marshal(s); Quote(s) != string(want) {
			t.Errorf("wrote %s, want %s", Quote(s), want)
		}
		var want string
		if literal := `"` + s + `"`; json.Unmarshal([]byte(literal), &want) == nil && Unquote(literal) != want {
			t.Errorf("read %q, want %q", Unquote(literal), want)
		}
	})
}

func FuzzParts(f *testing.F) {
	for _, rest := range []string{`]`, ` ] `, `1, "a,]\"\\" ,[[],{"b":[2]}],null]`} {
		f.Add(rest)
	}
	f.Fuzz(func(t *testing.T, rest string) {
		var want []json.RawMessage
		if list := []byte("[" + rest); json.Unmarshal(list, &want) == nil {
			if got := slices.Collect(Parts(list)); !slices.EqualFunc(got, want, func(a []byte, b json.RawMessage) bool { return bytes.Equal(a, b) }) {
				t.Errorf("read %q, want %q", got, want)
			}
		}
	})
}

func FuzzMembersAndObject(f *testing.F) {
	for _, rest := range []string{`}`, `"b":1.0,"a":2,"a":"x <"}`, ` "\u0061\"<" : {"b":["}", {}]} , "":"\\" } `, "\"\xff\":\"\xfe\"}"} {
		f.Add(rest)
	}
	f.Fuzz(func(t *testing.T, rest string) {
		line, got, want := []byte("{"+rest), object{}, object{}
		if json.Unmarshal(line, &want) != nil {
			return
		}
		for key, value := range Members(line) {
			got[key] = value
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("read %q, want %q", got, want)
		}
		// Object escapes HTML in keys alone, and json.Marshal everywhere.
		var escaped bytes.Buffer
		json.HTMLEscape(&escaped, Object(append(slices.Sorted(maps.Keys(want)), "\xffabsent"), want))
		if marshalled, _ := json.Marshal(want); !bytes.Equal(escaped.Bytes(), marshalled) {
			t.Errorf("wrote %s, want %s", &escaped, marshalled)
		}
	})
}

func TestObjectKeepsOrderAndSpelling(t *testing.T) {
	got := Object([]string{"z<", "absent", "a"}, map[string]string{"a": `[1.0, "< >"]`, "z<": "1e0", "other": "2"})
	if want := `{"z\u003c":1e0,"a":[1.0,"< >"]}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func Benchmark(b *testing.B) {
	line, list := []byte(`{"letter": "F", "hour": 12}`), []byte(`[0, 2, 3, 5, 7, 8]`)
	keys, reply := []string{"hour", "letter"}, object{"letter": []byte(`"F"`), "hour": []byte("12")}
	for _, c := range []struct {
		name         string
		ours, theirs func()
	}{
		{"Quote", func() { Quote(keys[1]) }, func() { json.Marshal(keys[1]) }},
		{"Unquote", func() { Unquote(string(reply["letter"])) }, func() { json.Unmarshal(reply["letter"], new(string)) }},
		{"Object", func() { Object(keys, reply) }, func() { json.Marshal(reply) }},
		{"Parts", func() { _ = slices.Collect(Parts(list)) }, func() { json.Unmarshal(list, new([]float64)) }},
		{"Members", func() {
			json.Valid(line)
			for key, value := range Members(line) {
				reply[key] = value
			}
		}, func() { json.Unmarshal(line, &reply) }},
	} {
		for i, run := range []func(){c.ours, c.theirs} {
			b.Run(c.name+[]string{"/jsonline", "/json"}[i], func(b *testing.B) {
				for b.Loop() {
					run()
				}
			})
		}
	}
}
