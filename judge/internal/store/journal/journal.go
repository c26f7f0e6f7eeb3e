// Package journal keeps finished games in an append-only file, a line each.
package journal

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"botarena/judge/internal/record"
	"botarena/judge/internal/schedule"
)

// A Journal is an open journal file and an index of its lines.
type Journal struct {
	file  *os.File
	index map[schedule.Key]span
	size  int64 // up to the end of the last whole line
	// Damaged lists the numbers of lines that are not records. They are
	// passed over, so their games count as not played.
	Damaged []int
}

// A span locates a line, and within it the list of seats, which is all that
// the tables need.
type span struct {
	offset             int64
	length             uint32
	seatsFrom, seatsTo uint32
}

// Open indexes a journal for reading. A half-written last line is ignored.
func Open(path string) (*Journal, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return load(file)
}

func load(file *os.File) (*Journal, error) {
	j := &Journal{file: file, index: map[schedule.Key]span{}}
	reader := bufio.NewReaderSize(file, 256<<10)
	var long []byte
	for number := 1; ; number++ {
		line, err := reader.ReadSlice('\n')
		for long = long[:0]; errors.Is(err, bufio.ErrBufferFull); {
			long = append(long, line...)
			line, err = reader.ReadSlice('\n')
		}
		if len(long) > 0 {
			long = append(long, line...)
			line = long
		}
		if err == io.EOF {
			return j, nil
		}
		if err != nil {
			file.Close()
			return nil, err
		}
		if !j.add(line) {
			j.Damaged = append(j.Damaged, number)
		}
	}
}

// add indexes the line that follows the last one, if it is a record. The marks
// that it looks for can't occur inside a JSON string, where quotes are escaped.
func (j *Journal) add(line []byte) bool {
	offset := j.size
	j.size += int64(len(line))

	const keyAt = len(`{"game":"g0123456789abcdef","key":"`)
	var key schedule.Key
	keyEnd := keyAt + hex.EncodedLen(len(key))
	from, to := bytes.Index(line, []byte(`,"seats":[`)), bytes.Index(line, []byte(`],"play":{`))
	// Zeros are what a power cut leaves where data had not reached the disk.
	if from < keyEnd || to < from || !bytes.HasPrefix(line, []byte(`{"game":"`)) ||
		!bytes.HasSuffix(bytes.TrimRight(line, "\r\n"), []byte("}}")) || bytes.IndexByte(line, 0) >= 0 {
		return false
	}
	if _, err := hex.Decode(key[:], line[keyAt:keyEnd]); err != nil {
		return false
	}
	if !j.Has(key) {
		j.index[key] = span{offset, uint32(len(line)), uint32(from + len(`,"seats":`)), uint32(to + 1)}
	}
	return true
}

// Has reports whether the game with that key is finished.
func (j *Journal) Has(key schedule.Key) bool {
	_, found := j.index[key]
	return found
}

// Len is the number of games, whether or not they are still in the plan.
func (j *Journal) Len() int { return len(j.index) }

// Line returns a finished game's line as it is stored.
func (j *Journal) Line(key schedule.Key) ([]byte, error) {
	at := j.index[key]
	line := make([]byte, at.length)
	_, err := j.file.ReadAt(line, at.offset)
	return line, err
}

// Seats returns a finished game's results without reading its moves.
func (j *Journal) Seats(key schedule.Key) (seats []record.Seat, err error) {
	at := j.index[key]
	err = j.decode(at, at.seatsFrom, at.seatsTo, &seats)
	return seats, err
}

// Game returns all of a finished game.
func (j *Journal) Game(key schedule.Key) (*record.Game, error) {
	at, game := j.index[key], new(record.Game)
	return game, j.decode(at, 0, at.length, game)
}

func (j *Journal) decode(at span, from, to uint32, into any) error {
	data := make([]byte, to-from)
	if _, err := j.file.ReadAt(data, at.offset+int64(from)); err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: the line at byte %d is damaged (%w): delete it, and the next run plays its game again",
			j.file.Name(), at.offset, err)
	}
	return nil
}

func (j *Journal) Close() error { return j.file.Close() }
