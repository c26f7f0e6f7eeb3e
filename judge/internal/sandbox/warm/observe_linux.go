package warm

import (
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"botarena/judge/internal/sandbox/descriptor"
)

//go:embed observer.py
var observerSource string

const (
	maxReport        = 4 << 20
	pollMilliseconds = 2
	// adapterInput makes one of the judge's adapters load its player. It holds no deal.
	adapterInput = `{"type":"start","seed":0}` + "\n"
)

// The first byte of each of the observer's records says what it is.
const (
	startedRecord = 'S'
	importRecord  = 'I' // how many of the imports so far to keep, a space, and one to add
	codeRecord    = 'C' // a source file and its code, for parent.py
)

// observe runs the program cold and in no game, and notes what it imports and compiles
// before it first reads. An adapter imports its player only after that, so it runs to its end.
func (p *Program) observe() error {
	report, err := p.runObserver(!p.Python.Adapter)
	if err != nil {
		return err
	}
	imports, code, err := parseReport(report)
	if err != nil {
		return err
	}
	path := filepath.Join(p.pool.dir, rand.Text())
	if err := os.WriteFile(path, code, 0o600); err != nil {
		os.Remove(path)
		return err
	}
	p.imports, p.code = imports, path
	return nil
}

func (p *Program) runObserver(untilRead bool) ([]byte, error) {
	nothing, err := unix.Open(os.DevNull, unix.O_WRONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer descriptor.Close(nothing)
	input, err := descriptor.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { descriptor.Close(input[:]...) }()
	if untilRead {
		unix.Write(input[1], []byte("{")) // It has read once this is gone.
	} else {
		unix.Write(input[1], []byte(adapterInput))
		descriptor.Close(input[1])
		input[1] = -1
	}
	output, err := descriptor.Pipe()
	if err != nil {
		return nil, err
	}
	defer descriptor.Close(output[0])

	observer := []string{"-c", observerSource, strconv.FormatBool(untilRead), strings.Join(p.late, "="), p.scriptFolder, p.script}
	argv := slices.Concat(p.interpreter, observer, p.Argv[p.Python.Script:])
	stop, err := p.StartCold(argv, []int{input[0], nothing, nothing, output[1]})
	descriptor.Close(output[1])
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(p.pool.ctx, p.Timeout)
	defer cancel()
	report, err := readReport(ctx, output[0], func() bool { return untilRead && !descriptor.Readable(input[0], 0) })
	if !stop() {
		return nil, errors.New("it exceeded a limit")
	}
	return report, err
}

// readReport reads until the end, or until it has all that was written before done came true.
func readReport(ctx context.Context, fd int, done func() bool) (report []byte, err error) {
	buffer := make([]byte, 64<<10)
	for ctx.Err() == nil && len(report) < maxReport {
		if done() && !descriptor.Readable(fd, 0) {
			return report, nil
		}
		if !descriptor.Readable(fd, pollMilliseconds) {
			continue
		}
		n, _ := unix.Read(fd, buffer)
		if n == 0 {
			return report, nil
		}
		report = append(report, buffer[:max(n, 0)]...)
	}
	return nil, errors.New("it did not get as far as reading")
}

// parseReport returns the imports to preload, and the records of code, each after its length.
// The program could have written anything in the report.
func parseReport(report []byte) (imports []string, code []byte, err error) {
	unusable, started := errors.New("the observer's report is unusable"), false
	for len(report) > 0 {
		if len(report) < 4 {
			return nil, nil, unusable
		}
		length, rest := int(binary.NativeEndian.Uint32(report)), report[4:]
		if length == 0 || length > len(rest) {
			return nil, nil, unusable
		}
		kind, body := rest[0], rest[1:length]
		report = rest[length:]
		switch kind {
		case startedRecord:
			started = true
		case codeRecord:
			code = append(binary.NativeEndian.AppendUint32(code, uint32(len(body))), body...)
		case importRecord:
			number, entry, _ := strings.Cut(string(body), " ")
			keep, err := strconv.Atoi(number)
			if err != nil || keep < 0 || keep > len(imports) {
				return nil, nil, unusable
			}
			imports = append(imports[:keep], entry)
		}
	}
	if !started {
		return nil, nil, unusable
	}
	if end := slices.IndexFunc(imports, isLeftToProgram); end >= 0 {
		imports = imports[:end]
	}
	return imports, code, nil
}

// isLeftToProgram reports whether the observer ruled an import out, or its module is a
// program that acts when it is imported. A parent is less confined than a bot.
func isLeftToProgram(entry string) bool {
	name, _, _ := strings.Cut(entry, " ")
	top, _, _ := strings.Cut(name, ".")
	return slices.Contains([]string{"", "antigravity", "idlelib", "test"}, top) || strings.Contains(name, "__main__")
}
