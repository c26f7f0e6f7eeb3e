package proc

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"botarena/judge/internal/testkit"
)

const maxLine = 4 << 20

var braces = &Framing{MaxLine: maxLine, IsReply: func(line []byte) bool { return line[0] == '{' }}

// FuzzLines checks that how output is cut into pieces changes nothing.
func FuzzLines(f *testing.F) {
	f.Add([]byte("thinking\n\ufeff {\"a\":1}\r\n8\n\n{}\n{\"half"), uint8(3))
	f.Add([]byte("\xef\xbb{\n x{\n{\n"), uint8(0))
	f.Fuzz(func(t *testing.T, output []byte, piece uint8) {
		var want, got []string
		for line := range bytes.Lines(output) {
			if reply, whole := bytes.CutSuffix(line, []byte("\n")); whole && bytes.HasPrefix(trim(reply), []byte("{")) {
				want = append(want, string(trim(reply)))
			}
		}
		l := lines{Framing: braces}
		for chunk := range slices.Chunk(output, int(piece)+1) {
			l.write(chunk)
			for reply := l.take(); reply != nil; reply = l.take() {
				got = append(got, string(reply))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestTheLineCapIsExact(t *testing.T) {
	for length, fits := range map[int]bool{maxLine: true, maxLine + 1: false} {
		l := lines{Framing: braces}
		l.write([]byte("chatter\n{" + strings.Repeat(" ", length-2) + "}\n"))
		if reply := l.take(); (reply != nil) != fits || l.full() == fits {
			t.Errorf("a line of %d bytes gave a reply of %d, and full is %v", length, len(reply), l.full())
		}
	}
}

func TestALogKeepsItsStartAndEndHoweverItArrives(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		var log streamLog
		var all []byte
		for i, size := range rapid.SliceOfN(rapid.IntRange(0, 100_000), 0, 8).Draw(t, "sizes") {
			chunk := bytes.Repeat([]byte{byte('a' + i)}, size)
			log.write(chunk)
			all = append(all, chunk...)
		}
		got := log.String()
		if len(all) <= LogCap && got != string(all) {
			t.Fatal("a short log was changed")
		}
		if len(all) > LogCap && (len(got) > LogCap+50 || !strings.HasPrefix(got, string(all[:LogCap/2])+"\n[… ") ||
			!strings.HasSuffix(got, " left out …]\n"+string(last(all, LogCap/2)))) {
			t.Fatalf("a log of %d bytes lost its start or its end", len(all))
		}
	})
}
