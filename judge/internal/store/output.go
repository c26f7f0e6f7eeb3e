package store

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"botarena/judge/internal/paths"
	"botarena/judge/internal/text"
)

// ReportName is the name of a run's own page.
const ReportName = "report.html"

// Sources lists the files and folders that the run was made from.
func (r *Run) Sources() []string {
	sources := slices.Clone(r.Setup.Private)
	for _, b := range r.Setup.AllBots() {
		sources = append(append(sources, b.Path), b.Program.Files...)
	}
	return sources
}

// WriteOutput is WriteFile for a path that the user chose. It never replaces one of inputs. Inside a
// folder of inputs, or any run's folder, it replaces only earlier output, which has the same first line.
func WriteOutput(path string, inputs []string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	if owner := ownerOf(path, inputs, content.Bytes()); owner != "" {
		return fmt.Errorf("%s is %s, so it is left alone: choose another name", text.Line(path), owner)
	}
	return WriteFile(path, func(w io.Writer) error { _, err := content.WriteTo(w); return err })
}

// ownerOf says why content must not replace the file at path, or is empty.
func ownerOf(path string, inputs []string, content []byte) string {
	target, err := os.Stat(path)
	if err != nil {
		return ""
	}
	if !target.Mode().IsRegular() {
		return "not an ordinary file"
	}
	if isAmong(target, inputs) {
		return "one of this command's inputs"
	}
	real, _ := filepath.Abs(paths.Real(path))
	for dir := filepath.Dir(paths.Real(real)); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		folder, err := os.Stat(dir)
		if err != nil {
			continue
		}
		_, err = os.Stat(filepath.Join(dir, journalName))
		switch {
		case err == nil && (isAmong(target, []string{filepath.Join(dir, ReportName)}) || !startsAlike(path, content)):
			return "a file of the run in " + text.Line(dir)
		case isAmong(folder, inputs) && !startsAlike(path, content):
			return "one of this command's inputs"
		}
	}
	return ""
}

func isAmong(file os.FileInfo, others []string) bool {
	return slices.ContainsFunc(others, func(path string) bool {
		other, err := os.Stat(path)
		return err == nil && os.SameFile(file, other)
	})
}

func startsAlike(path string, content []byte) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	const mark = "\ufeff" // which a CSV file has only if it needs it
	line, _, _ := bytes.Cut(content, []byte("\n"))
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(mark)+len(line))))
	return bytes.HasPrefix(bytes.TrimPrefix(start, []byte(mark)), bytes.TrimPrefix(line, []byte(mark)))
}
