// Package kit holds the Python that hosts a simulator and its teams' classes.
package kit

import _ "embed"

// Source is the library that a referee imports, under the name File.
//
//go:embed judge_kit.py
var Source string

// File is the name that Source must have.
const File = "judge_kit.py"

// Adapter runs a team's class as a bot. It imports Source too.
//
//go:embed class_adapter.py
var Adapter string
