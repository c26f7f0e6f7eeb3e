package sandbox

import (
	"fmt"
	"os"
	"strings"

	"botarena/judge/internal/text"
)

// A Method is the main means of confinement.
type Method string

const (
	Namespaces Method = "namespaces" // with seccomp, and Landlock if there is any
	Landlock   Method = "landlock"   // with seccomp
	Seccomp    Method = "seccomp"    // alone
	Seatbelt   Method = "seatbelt"   // macOS
	None       Method = "none"       // the machine offers nothing
	TurnedOff  Method = "off"
)

// Protection says what is in force.
type Protection struct {
	Method      Method `json:"method"`
	LandlockABI int    `json:"landlock_abi,omitempty"`
	// Files: a program reads only its own, and writes only to its scratch folder.
	Files bool `json:"files"`
	// Network: it has none.
	Network bool `json:"network"`
	// Signals: it cannot signal or trace other processes.
	Signals bool `json:"signals"`
	// Cleanup: none of its processes outlives it or the judge.
	Cleanup bool `json:"cleanup"`
	// Reason says why something is missing.
	Reason string `json:"reason,omitempty"`
	// Limits holds, in words, the system's limits that programs get, such as "stack": "8 MiB".
	Limits map[string]string `json:"limits,omitempty"`
	// LowLimits warns of limits that the judge's shell holds too low.
	LowLimits string `json:"low_limits,omitempty"`
}

// Warning says what is missing. A sandbox that was turned off misses nothing.
func (p Protection) Warning() string {
	if p.Method == TurnedOff || p.lacks() == "" {
		return p.LowLimits
	}
	return strings.TrimSuffix("the sandbox is incomplete: "+p.lacks()+"; run only bots that you trust; "+p.LowLimits, "; ")
}

func (p Protection) lacks() string {
	var can []string
	for _, risk := range []struct {
		prevented bool
		text      string
	}{
		{p.Files, "read and change your files"},
		{p.Network, "use the network"},
		{p.Signals, "signal other processes"},
		{p.Cleanup, "leave processes behind"},
	} {
		if !risk.prevented {
			can = append(can, risk.text)
		}
	}
	if len(can) == 0 {
		return ""
	}
	return fmt.Sprintf("bots can %s (%s)", text.And(can), p.Reason)
}

// atMostVariable names the environment variable that makes the sandbox act as
// on a machine that offers less. It can never raise the protection.
const atMostVariable = "JUDGE_SANDBOX_AT_MOST"

// allowedMethods is what the sandbox may use.
type allowedMethods struct {
	Name        string
	Namespaces  bool
	LandlockABI int
	Seccomp     bool
}

func readAllowedMethods() (allowedMethods, error) {
	const anyABI = 1 << 16
	var names []string
	for _, c := range []allowedMethods{
		{"", true, anyABI, true},
		{"namespaces-only", true, 0, true},
		{"landlock", false, anyABI, true},
		{"landlock4", false, 4, true},
		{"seccomp", false, 0, true},
		{"none", false, 0, false},
	} {
		if c.Name == os.Getenv(atMostVariable) {
			return c, nil
		}
		names = append(names, c.Name)
	}
	return allowedMethods{}, fmt.Errorf("%s is %q; unset it, or set it to one of %s", atMostVariable, os.Getenv(atMostVariable), strings.Join(names[1:], ", "))
}

// reason returns the reason for weak protection: the variable, if it is set.
func (c allowedMethods) reason(otherwise string) string {
	if c.Name != "" {
		return atMostVariable + " is set to " + c.Name
	}
	return otherwise
}
