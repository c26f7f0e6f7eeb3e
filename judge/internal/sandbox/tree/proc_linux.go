package tree

import (
	"bytes"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// A process can end at any moment, so whatever cannot be read here reads as empty.

func procPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

func taskPath(pid, tid int, name string) string {
	return procPath(pid, "task/"+strconv.Itoa(tid)+"/"+name)
}

// read is os.ReadFile in half the system calls.
func read(path string) []byte {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	var data []byte
	var buf [4096]byte
	for {
		n, _ := unix.Read(fd, buf[:])
		if n <= 0 {
			return data
		}
		data = append(data, buf[:n]...)
	}
}

func write(path, text string) {
	if fd, err := unix.Open(path, unix.O_WRONLY|unix.O_CLOEXEC, 0); err == nil {
		unix.Write(fd, []byte(text))
		unix.Close(fd)
	}
}

// readMemoryFile reads a file about a process's memory from the first thread for
// which it holds want: a main thread that has ended shows none.
func (m member) readMemoryFile(name, want string) []byte {
	for _, tid := range m.tids {
		if data := read(taskPath(m.pid, tid, name)); bytes.Contains(data, []byte(want)) {
			return data
		}
	}
	return nil
}

// maxListed bounds a list of threads or descriptors. It is well above any cap.
const maxListed = 1 << 14

// numbersIn lists a folder of threads or descriptors.
func numbersIn(dir string) (numbers []int) {
	fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	var buf [4096]byte
	for len(numbers) < maxListed {
		n, _ := unix.ReadDirent(fd, buf[:])
		if n <= 0 {
			break
		}
		_, _, names := unix.ParseDirent(buf[:n], -1, nil)
		for _, name := range names {
			numbers = append(numbers, int(number([]byte(name))))
		}
	}
	return numbers
}

// parsePids parses a list of children. Each ends in a space, unless it was cut short.
func parsePids(list []byte) (pids []int) {
	for field := range bytes.FieldsSeq(list[:bytes.LastIndexByte(list, ' ')+1]) {
		pids = append(pids, int(number(field)))
	}
	return slices.DeleteFunc(pids, func(pid int) bool { return pid <= 1 })
}

// kilobytes returns, in bytes, the value on the line that starts with key.
func kilobytes(data []byte, key string) int64 {
	_, rest, _ := bytes.Cut(data, []byte("\n"+key))
	value, _, _ := bytes.Cut(rest, []byte("kB"))
	return number(bytes.TrimSpace(value)) << 10
}

func number(digits []byte) int64 {
	n, _ := strconv.ParseInt(string(digits), 10, 64)
	return n
}

// statFields returns the fields of a stat file that follow the name.
func statFields(path string) [][]byte {
	stat := read(path)
	return bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
}

// PidOf returns the pid, in this process's namespace, behind a descriptor from
// Watch, or 0 if there is none.
func PidOf(watch int) int {
	_, rest, _ := bytes.Cut(read("/proc/self/fdinfo/"+strconv.Itoa(watch)), []byte("\nPid:\t"))
	pid, _, _ := bytes.Cut(rest, []byte("\n"))
	return max(int(number(pid)), 0)
}
