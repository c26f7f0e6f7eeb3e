package feedback

import (
	"bytes"
	"encoding/csv"
	"errors"
	"os"
	"strconv"

	"botarena/judge/internal/schedule"
	"botarena/judge/internal/text"
)

// A sheet is a CSV file that is open only while a batch of rows is added, so
// that a class of any size takes one pass and one descriptor.
type sheet struct {
	path    string
	pending bytes.Buffer
	writer  *csv.Writer
}

const batchBytes = 32 << 10

func newSheet(path string, header []string) *sheet {
	s := &sheet{path: path}
	s.writer = csv.NewWriter(&s.pending)
	s.writer.Write(header) // a buffer can't fail
	return s
}

func (s *sheet) add(row []string) error {
	if err := s.writer.Write(row); err != nil || s.pending.Len() < batchBytes {
		return err
	}
	return s.flush()
}

func (s *sheet) flush() error {
	s.writer.Flush()
	file, err := os.OpenFile(s.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = s.pending.WriteTo(file)
	return errors.Join(err, file.Close())
}

func faultRow(result schedule.Result, seat int) []string {
	own := result.Seats[seat]
	return []string{result.ID, strconv.Itoa(seat), text.Cell(own.Bot), text.Cell(string(own.Fault.Kind)), text.Cell(own.Fault.Detail())}
}
