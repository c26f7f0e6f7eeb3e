package arena

import (
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"botarena/judge/internal/text"
)

// A variable is a name in env, with each of its values.
type variable struct {
	name   string
	values []string
}

// readVariables reads an entry's env and tune.
func (l *loader) readVariables(e *entry, env, tune *yaml.Node) {
	e.Program.Env = l.readEnv(env)
}

// swept turns an entry into one for each combination of the lists in its env.
func (l *loader) swept(e *entry) []*entry { return []*entry{e} }

func (l *loader) readEnv(node *yaml.Node) []string {
	fields := l.mapping(node, "env", `env: {LEVEL: "2"}`, nil)
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		switch value := fields[name]; {
		case name == "" || strings.ContainsAny(name, "=\x00"):
			l.wrong(value, `%q can't name a variable: write env like {LEVEL: "2"}`, text.Clip(name, 40))
		case value.Kind != yaml.ScalarNode || strings.ContainsRune(value.Value, 0):
			l.wrong(value, "the variable %s must be plain text, not %s: put it in quotes", text.Clip(name, 40), describe(value))
		default:
			pairs = append(pairs, name+"="+value.Value)
		}
	}
	return pairs
}
