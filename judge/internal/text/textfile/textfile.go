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

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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

// Decode turns UTF-8, or UTF-16 with its mark, into UTF-8 with line feeds
// and no byte order mark.
func Decode(data []byte) ([]byte, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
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
		number++
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("line %d is not UTF-8 text: save the file as UTF-8", number)
		}
	}
	return data, nil
}
