package store

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// WriteFile replaces a file in the run's folder all at once, or not at all.
// Calls may be nested, to write several files in one pass over the games.
func (r *Run) WriteFile(name string, write func(io.Writer) error) error {
	return WriteFile(r.Path(name), write)
}

// WriteFile is Run.WriteFile for any path.
func WriteFile(path string, write func(io.Writer) error) error { return writeFile(path, 0o666, write) }

func writeFile(path string, permissions fs.FileMode, write func(io.Writer) error) (err error) {
	// Errors should name the file that the user knows, not its temporary copy.
	named := func(err error) error {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return fmt.Errorf("can't write %s: %w", path, err)
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(permissions))
	if err != nil {
		return named(err)
	}
	defer file.Cleanup()
	buffered := bufio.NewWriterSize(file, 64<<10)
	writeErr := write(buffered)
	if err := buffered.Flush(); err != nil {
		return named(err)
	}
	if writeErr != nil {
		return writeErr
	}
	if err := file.CloseAtomicallyReplace(); err != nil {
		return named(err)
	}
	return nil
}
