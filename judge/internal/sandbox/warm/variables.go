package warm

import (
	"bytes"
	"io"
	"os"
	"slices"
)

// startUpVariable matches the names that the sandbox sets, and the families that
// interpreters, loaders and native libraries read under names that they put together.
var startUpVariable = pattern(`^(PYTHON|_|LD_|LC_|MALLOC_|GLIBC_|G?OMP_|KMP_|MKL_|OPENBLAS|BLIS_|NPY_|OPENSSL_|CUDA|TORCH|TF_|XLA_|GRPC_|FLAGS_)` +
	`|_THREADS$|^(PATH|HOME|TMPDIR|TZ|LANG|LANGUAGE|JAVA_TOOL_OPTIONS)$|^$|\W`)

// IsOrdinary reports whether a variable can be set after the fork, in a parent
// that does not turn out to use it.
func IsOrdinary(name string) bool { return !startUpVariable().MatchString(name) }

// A Report is what a parent says of itself once it has imported.
type Report struct {
	// Modules are those that it has loaded.
	Modules []string
	// Variables are those that its imports used through os.environ, or allVariables.
	Variables []string
	// Unwatched are the files of code whose use of variables it could not watch.
	Unwatched []string
}

const allVariables = "*"

// MayUse reports whether the parent might differ had it started with a variable.
func (r Report) MayUse(name string) bool {
	return slices.Contains(r.Variables, name) || slices.Contains(r.Variables, allVariables) ||
		slices.ContainsFunc(r.Unwatched, func(path string) bool { return mayName(path, name) })
}

// mayName looks in a file for name as a string of C or Python. It reads in
// pieces, because the supervisor's peak memory is passed on to its children.
func mayName(path, name string) bool {
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	const piece = 256 << 10
	buffer := make([]byte, piece+len(name)+2)
	for offset := int64(0); ; offset += piece {
		n, err := file.ReadAt(buffer, offset)
		if holdsString(buffer[:n], name) {
			return true
		}
		if err != nil {
			return err != io.EOF
		}
	}
}

func holdsString(data []byte, name string) bool {
	// A linker may store a string as the end of a longer one, but short names end
	// too many strings by chance for that to count.
	const distinctive = 6
	for {
		at := bytes.Index(data, []byte(name))
		end := at + len(name)
		if at < 0 || end == len(data) {
			return false
		}
		var before byte
		if at > 0 {
			before = data[at-1]
		}
		switch after := data[end]; {
		case after == 0 && (before == 0 || len(name) >= distinctive), after == before && (after == '"' || after == '\''):
			return true
		}
		data = data[at+1:]
	}
}
