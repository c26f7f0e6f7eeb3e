// Package textfile reads the files that people write by hand or export, and
// gathers the mistakes in them.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"botarena/judge/internal/text"
)

// Read returns a file's text as Decode does, and refuses one of more than
// limit bytes. Its errors leave naming the file to the caller.
func Read(path string, limit int64) ([]byte, error) {
	data, err := ReadBytes(path, limit)
	if err != nil {
		return nil, err
	}
	return Decode(data)
}

// ReadBytes is Read without the decoding.
func ReadBytes(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, Cause(err)
	case info.IsDir():
		return nil, errors.New("it is a folder: name a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is a pipe or a device: save its content in a file")
	case info.Size() > limit:
		return nil, errors.New("it holds " + text.Over(info.Size(), limit))
	}
	data, err := os.ReadFile(path)
	return data, Cause(err)
}

// Cause strips the operation and the path from a file system error.
func Cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// Decode turns UTF-8 or UTF-16 with any line endings into UTF-8 with line
// feeds and no byte order mark.
func Decode(data []byte) ([]byte, error) {
	data, err := Encoding(data).NewDecoder().Bytes(data)
	if err != nil {
		return nil, err
	}
	data = bytes.TrimLeft(data, "\ufeff")
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	data = bytes.TrimSuffix(data, []byte("\x1a")) // the end-of-file mark of DOS tools
	number := 0
	for line := range bytes.Lines(data) {
		if number++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("line %d is not UTF-8 text: save the file as UTF-8", number)
		}
	}
	return data, nil
}

// Encoding recognises UTF-16 by its mark, or by the zero half of a first
// character that is ASCII. It leaves the mark, and any other text, as it is.
func Encoding(data []byte) encoding.Encoding {
	switch {
	case len(data) < 2:
	case data[0] == 0xff && data[1] == 0xfe, data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case data[0] == 0xfe && data[1] == 0xff, data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return encoding.Nop
}
