package machine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// standIn makes the package read these files for the machine's.
func standIn(t *testing.T, files map[string]string) {
	root = t.TempDir()
	t.Cleanup(func() { root = "/" })
	for name, content := range files {
		name = filepath.Join(root, strings.Replace(name, "CG", "sys/fs/cgroup", 1))
		os.MkdirAll(filepath.Dir(name), 0o700)
		if err := os.WriteFile(name, []byte(content+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAQuotaGivesWholeCores(t *testing.T) {
	for quota, want := range map[string]int64{"100000": 1, "50000": 1, "250000": 2, "max": Plenty} {
		standIn(t, map[string]string{"proc/self/cgroup": "0::/job/step", "CG/job/cpu.max": quota + " 100000", "CG/job/step/cpu.max": "max 100000"})
		if got := Cores(); got != want {
			t.Errorf("a quota of %s gives %d cores, want %d", quota, got, want)
		}
	}
}

func TestBothVersionsOfControlGroups(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"1, in a container": {
			"proc/self/cgroup":                "3:pids:/docker/a\n2:cpu,cpuacct:/docker/a\n1:memory:/docker/a\n0::/",
			"CG/cpu,cpuacct/cpu.cfs_quota_us": "300000", "CG/cpu,cpuacct/cpu.cfs_period_us": "100000",
			"CG/memory/memory.limit_in_bytes": "4096", "CG/memory/memory.oom_control": "oom_kill_disable 0\noom_kill 7",
			"CG/pids/pids.max": "50", "CG/pids/pids.current": "45",
		},
		"2, under Slurm": {
			"proc/self/cgroup": "0::/job/step", "CG/job/cpu.max": "300000 100000",
			"CG/job/memory.max": "4096", "CG/job/step/memory.max": "max", "CG/job/step/memory.events": "oom 9\noom_kill 7",
			"CG/job/pids.max": "50", "CG/job/pids.current": "45",
		},
	} {
		files["proc/loadavg"], files["proc/meminfo"], files["proc/vmstat"] = "0.1 0.1 0.1 1/90 500", "MemTotal: 800 kB", "oom_kill 99"
		standIn(t, files)
		if got := [...]int64{Cores(), Memory().Amount, MemoryKills(), Tasks(0).Amount}; got != [...]int64{3, 4096, 7, 5} {
			t.Errorf("version %s: cores, memory, kills and tasks are %v", name, got)
		}
	}
}

func TestASilentSystemHasPlenty(t *testing.T) {
	standIn(t, nil)
	if got := min(Cores(), Memory().Amount, Tasks(0).Amount, Disk("/no/such/folder")); got != Plenty {
		t.Errorf("got %d", got)
	}
}
