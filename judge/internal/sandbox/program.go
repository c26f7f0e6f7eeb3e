// Package sandbox starts programs that nobody trusts, confines them, measures
// them and removes every trace of them afterwards.
package sandbox

import "time"

// Mode is the arena file's sandbox setting.
type Mode string

const (
	Auto     Mode = "auto"     // the strongest protection available
	Required Mode = "required" // refuse to run without full confinement
	Off      Mode = "off"
)

// A Program is what to start and what it may use. Paths are absolute.
type Program struct {
	Argv []string `json:"argv"`
	Dir  string   `json:"dir"`
	// Env holds KEY=value pairs that are added to a clean environment.
	Env []string `json:"env,omitempty"`
	// Files are the program's own files and folders.
	Files []string `json:"files,omitempty"`
	// Runtime is its interpreter's installation, readable like Files.
	Runtime []string `json:"runtime,omitempty"`
	// Python is set when Argv is a Python interpreter, its options, a script
	// and the script's arguments, so that the program can be started warm.
	Python *Python `json:"python,omitempty"`
}

// Python describes a program that is a Python script.
type Python struct {
	// Script is the script's index in Argv.
	Script int `json:"script"`
}

// Exit says how a program ended.
type Exit struct {
	// Status reads like "exit status 3" or "signal: segmentation fault".
	Status string
	// Exceeded names the cap for which the sandbox killed it, if any.
	Exceeded Cap
	// CPU and PeakMemory cover its children too.
	CPU        time.Duration
	PeakMemory int64
}

// A Cap is a resource that the sandbox limits.
type Cap string

const (
	Memory    Cap = "memory"
	Processes Cap = "processes"
	Scratch   Cap = "scratch"
)

// Usage is what a running program and its children have used so far.
type Usage struct {
	CPU time.Duration
	// Starved is the time its threads were ready to run but had no core.
	Starved time.Duration
	// Runnable says that some thread is running or waiting for a core now.
	Runnable   bool
	PeakMemory int64
}
