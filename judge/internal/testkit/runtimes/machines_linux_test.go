package runtimes

import (
	"os"
	"strings"
	"testing"
)

func (m machine) write(t *testing.T, name, content string) {
	t.Helper()
	must(t, os.WriteFile(m.dir+"/"+name, []byte(content), 0o755))
}

// withOwnLua installs a stand-in for an interpreter, which needs a library in a sibling prefix.
func withOwnLua(t *testing.T, body string, linking ...string) machine {
	m := newMachine(t, "/tmp")
	m.write(t, "library.c", "int answer(void) { return 42; }")
	m.write(t, "lua.c", "#include <stdio.h>\n#include <stdlib.h>\nint answer(void);\nint main(void) { "+body+` printf("%d", answer()); }`)
	m.prepare(t, "mkdir", "-p", "../lua/bin", "../sibling/lib")
	m.prepare(t, "cc", "-shared", "-o", "../sibling/lib/libanswer.so", "../library.c")
	m.prepare(t, append([]string{"cc", "-o", "../lua/bin/lua", "../lua.c", "-L../sibling/lib", "-lanswer"}, linking...)...)
	m.shell = "PATH=$PWD/lua/bin:$PATH\n"
	return m
}

const siblingRPATH = "-Wl,-rpath,$ORIGIN/../../sibling/lib"

func TestAnInterpreterFindsItsLibraries(t *testing.T) {
	withOwnLua(t, "", siblingRPATH).want(t, "ordinary.lua", "42")

	m := withOwnLua(t, "")
	m.shell += "export LD_LIBRARY_PATH=$PWD/sibling/lib"
	m.want(t, "ordinary.lua", "42")

	m = withOwnLua(t, `if (getenv("LD_LIBRARY_PATH")) puts("a needless variable");`, siblingRPATH)
	m.shell += "export LD_LIBRARY_PATH=$PWD/lua"
	m.want(t, "ordinary.lua", "42")
}

func TestABrokenInterpreterFailsItsTrial(t *testing.T) {
	m := withOwnLua(t, `if (!getenv("LUA_HOME")) return fputs("no LUA_HOME", stderr), 3;`, siblingRPATH)
	m.shell += "export LUA_HOME=/"
	got := m.run(t, namespaces, "ordinary.lua")
	if want := "lua doesn't work in the sandbox (exit status 3, after saying: no LUA_HOME). No bot is at fault."; !strings.Contains(got, want) {
		t.Errorf("got %s", got)
	}
}

func TestUserPackagesInALinkedHome(t *testing.T) {
	m := newMachine(t, "/tmp")
	m.write(t, "bots/user.py", "import installed")
	m.prepare(t, "sh", "-c", `mkdir ../home && ln -s home ../link && site=$(HOME=$PWD/../home $0 -c 'import site; print(site.USER_SITE)') &&
		mkdir -p "$site" && echo 'print("found")' >"$site/installed.py"`, m.python)
	m.shell = "export HOME=$PWD/link"
	m.want(t, "user.py", "found")
}

func TestALimitOutOfReachIsNamed(t *testing.T) {
	m := newMachine(t, "/tmp")
	m.shell = "ulimit -s 8192"
	if got := m.run(t, namespaces, "alone/random.py"); !strings.HasPrefix(got, "this shell's `ulimit -Hs` is below") {
		t.Errorf("got %s", got)
	}
}

// refusing is a program that fails one system call, if an argument has some bits,
// and then runs its arguments. It stands in for a kernel that is not here.
const refusing = `#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(int count, char **words) {
	struct sock_filter code[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, CALL, 0, 3),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 16 + 8 * ARGUMENT), BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, BITS, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ERROR), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
	prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
	return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){6, code}) || execv(words[1], words + 1);
}`

func machineRefusing(t *testing.T, call, argument, bits, errno string) machine {
	m := newMachine(t, "/tmp")
	m.write(t, "refusing.c", refusing)
	m.prepare(t, "cc", "-o", "../refusing", "../refusing.c", "-DCALL=SYS_"+call, "-DARGUMENT="+argument, "-DBITS="+bits, "-DERROR="+errno)
	m.shell = `set -- ./refusing "$@"`
	return m
}

func TestAKernelWithoutSpecAllowLikeGVisor(t *testing.T) {
	m := machineRefusing(t, "seccomp", "1", "SECCOMP_FILTER_FLAG_SPEC_ALLOW", "EINVAL")
	if got := m.run(t, landlock4, "alone/random.py"); got != "0 __main__ True" {
		t.Errorf("got %s", got)
	}
}
