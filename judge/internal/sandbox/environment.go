package sandbox

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"botarena/judge/internal/setup"
)

// command returns the arguments and the whole environment of a program whose
// scratch folder is home.
func command(p *setup.Program, home string, memory int64) (argv, env []string) {
	env = []string{
		"PATH=" + searchPath(p), "HOME=" + home, "TMPDIR=" + home, "LANG=" + locale(),
		"PYTHONUNBUFFERED=1", "PYTHONHASHSEED=0", "PYTHONDONTWRITEBYTECODE=1",
		"OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1", "BLIS_NUM_THREADS=1",
		"VECLIB_MAXIMUM_THREADS=1", "NUMEXPR_NUM_THREADS=1", "NUMBA_NUM_THREADS=1", "RAYON_NUM_THREADS=1",
	}

	// Java ignores TMPDIR and sizes itself by the machine. It also prints a line
	// about the variable, so that serves only when Java is started by a script.
	java := []string{"-XX:-UsePerfData", "-XX:ActiveProcessorCount=1", "-Djava.io.tmpdir=" + home, "-Duser.home=" + home}
	if memory > 0 {
		java = append(java, fmt.Sprintf("-Xmx%dk", memory/4*3>>10))
	}
	if argv = p.Argv; filepath.Base(argv[0]) == "java" {
		argv = slices.Concat(argv[:1], java, argv[1:])
	} else {
		env = append(env, `JAVA_TOOL_OPTIONS="`+strings.Join(java, `" "`)+`"`)
	}

	for _, pair := range p.Env {
		key, _, _ := strings.Cut(pair, "=")
		env = append(slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, key+"=") }), pair)
	}
	return argv, env
}

// searchPath puts the program's interpreter before the system's.
func searchPath(p *setup.Program) string {
	var dirs []string
	for _, installation := range p.Runtime {
		if !strings.Contains(installation, ":") {
			dirs = append(dirs, filepath.Join(installation, "bin"))
		}
	}
	if runtime.GOOS == "darwin" {
		dirs = append(dirs, "/opt/homebrew/bin")
	}
	return strings.Join(append(dirs, "/usr/local/bin", "/usr/bin", "/bin"), ":")
}

func locale() string {
	if runtime.GOOS == "darwin" {
		return "en_US.UTF-8"
	}
	return "C.UTF-8"
}
