package jsonline

import (
	"bytes"
	"encoding/json"
	"testing"
)

func FuzzCompact(f *testing.F) {
	f.Add([]byte(` {"a b": [1, "\\", " \" "],` + "\r\n\t" + `"c": null} `))
	f.Fuzz(func(t *testing.T, value []byte) {
		var want bytes.Buffer
		if json.Compact(&want, value) == nil && !bytes.Equal(Compact(value), want.Bytes()) {
			t.Errorf("got %s, want %s", Compact(value), &want)
		}
	})
}

func BenchmarkCompact(b *testing.B) {
	value := []byte(`{"type": "bid", "prize": 7, "last": [3, 3, 9, 1], "hand": [1, 2, 4, 5, 6, 7, 8, 10, 11, 12, 13]}`)
	b.Run("ours", func(b *testing.B) {
		for b.Loop() {
			Compact(value)
		}
	})
	b.Run("encoding/json", func(b *testing.B) {
		for b.Loop() {
			json.Compact(new(bytes.Buffer), value)
		}
	})
}
