package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"

	"botarena/judge/internal/game"
	"botarena/judge/internal/record"
)

// sample is a record full of what the index looks for.
func sample(n byte, padding int) (record.Key, *record.Record) {
	const marks = `,"seats":[],"play":{` + "\n"
	key := record.Key{n}
	return key, &record.Record{
		ID: fmt.Sprintf("g%016x", n), Key: key.String(), Cell: game.Params{"a": "1", "play": "2", "seats": game.Text(marks)}, Deal: marks,
		Seats: []record.Seat{{Bot: marks, Score: float64(n), Fault: &game.Fault{Output: marks + strings.Repeat("x", padding)}}},
		Play:  record.Play{Replies: []json.RawMessage{[]byte(`{"a":[],"play":{},"seats":["<"]}`)}},
	}
}

func write(t testing.TB, path string, padding int, numbers ...byte) {
	w, err := OpenWriter(path)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	for _, n := range numbers {
		if key, g := sample(n, padding); !w.Has(key) {
			if err := w.Append(g); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func open(t testing.TB, path string, content []byte) *Journal {
	if content != nil {
		if err := os.WriteFile(path, content, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	j, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { j.Close() })
	return j
}

func threeLines(t testing.TB) (path string, content []byte) {
	path = filepath.Join(t.TempDir(), "journal")
	write(t, path, 0, 1, 2, 3)
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, content
}

func TestGamesComeBackWhole(t *testing.T) {
	const longerThanTheBuffer = 1 << 20
	path := filepath.Join(t.TempDir(), "journal")
	write(t, path, longerThanTheBuffer, 1, 2)
	j := open(t, path, nil)
	key, want := sample(2, longerThanTheBuffer)
	if got, err := j.Game(key); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the game differs (%v)", err)
	}
	if got, err := j.Seats(key); err != nil || !reflect.DeepEqual(got, want.Seats) {
		t.Errorf("the seats differ (%v)", err)
	}
}

func TestAJournalCutAtAnyByteEndsInTheSameBytes(t *testing.T) {
	path, whole := threeLines(t)
	for length := range len(whole) {
		if err := os.Truncate(path, int64(length)); err != nil {
			t.Fatal(err)
		}
		write(t, path, 0, 1, 2, 3)
		if got, _ := os.ReadFile(path); !bytes.Equal(got, whole) {
			t.Fatalf("cut at %d, it became\n%s", length, got)
		}
	}
}

func TestADamagedLineCostsOnlyItsOwnGame(t *testing.T) {
	path, whole := threeLines(t)
	clear(whole[len(whole)/2:][:20])
	if j := open(t, path, whole); !slices.Equal(j.Damaged, []int{2}) || !j.Has(record.Key{1}) || j.Has(record.Key{2}) || !j.Has(record.Key{3}) {
		t.Errorf("damaged lines %v, and %d games", j.Damaged, j.Len())
	}
}

// FuzzJournal checks that every whole line is accounted for, and that whatever
// is indexed gives a record or an error that names the file.
func FuzzJournal(f *testing.F) {
	_, whole := threeLines(f)
	f.Add(whole)
	f.Add(whole[:len(whole)/2])
	f.Add([]byte("\n{}\n" + `{"game":"],"play":{,"seats":[}}` + "\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		path := filepath.Join(t.TempDir(), "journal")
		j := open(t, path, append([]byte{}, content...))
		if j.size != int64(bytes.LastIndexByte(content, '\n')+1) || j.Len()+len(j.Damaged) > bytes.Count(content, []byte("\n")) {
			t.Errorf("took %d bytes for %d games and %d damaged lines", j.size, j.Len(), len(j.Damaged))
		}
		for key := range j.index {
			_, seatsErr := j.Seats(key)
			_, gameErr := j.Game(key)
			for _, err := range []error{seatsErr, gameErr} {
				if err != nil && !strings.Contains(err.Error(), path) {
					t.Error(err)
				}
			}
		}
	})
}

func TestAnyChangedByteIsNoticed(t *testing.T) {
	path, whole := threeLines(t)
	for i := range bytes.IndexByte(whole, '\n') {
		changed := bytes.Clone(whole)
		changed[i] ^= 1
		if j := open(t, path, changed); j.Len() != 2 || len(j.Damaged) == 0 {
			t.Fatalf("with byte %d changed, there are %d games", i, j.Len())
		}
	}
}

func TestAFailedSyncIsReportedByEveryLaterCall(t *testing.T) {
	w, err := OpenWriter(filepath.Join(t.TempDir(), "journal"))
	if err != nil {
		t.Fatal(err)
	}
	w.failure(syscall.EIO)
	_, g := sample(1, 0)
	for i, err := range []error{w.Append(g), w.Sync(), w.Close(), w.Close()} {
		if !errors.Is(err, syscall.EIO) {
			t.Errorf("call %d gave %v", i, err)
		}
	}
}
