package arena

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"botarena/judge/internal/bot/detect"
	"botarena/judge/internal/bot/disk"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
)

// maxBound keeps the ends of a range where every whole number is exact.
const maxBound = 1e15

// A variable is a name in env, with each of its values.
type variable struct {
	name   string
	values []string
}

// readVariables reads an entry's env and tune.
func (l *loader) readVariables(e *entry, env, tune *yaml.Node) {
	bots := 1
	l.eachVariable(env, "env", `env: {LEVEL: "2"}`, func(name string, node *yaml.Node) {
		values := l.readValues(name, node)
		if node.Kind == yaml.SequenceNode {
			e.sweep = append(e.sweep, variable{name, values})
			bots = min(bots*len(values), detect.MaxBots+1)
		} else if len(values) > 0 {
			e.Declared.Env = append(e.Declared.Env, name+"="+values[0])
		}
	})
	if bots > detect.MaxBots {
		l.wrong(env, "the lists in env make more than %s bots, one for each combination: shorten them, or let judge tune search", text.Number(detect.MaxBots))
	}
	l.eachVariable(tune, "tune", "tune: {WAIT: {min: 0, max: 100}, MODE: [fast, deep]}", func(name string, node *yaml.Node) {
		e.Tune = append(e.Tune, l.readRange(name, node))
	})
}

// eachVariable visits a mapping's variables in the order of their names.
func (l *loader) eachVariable(node *yaml.Node, what, example string, visit func(string, *yaml.Node)) {
	fields := l.mapping(node, what, example, nil)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if name == "" || strings.ContainsAny(name, "=\x00") {
			l.wrong(fields[name], "%q can't name a variable: write it like %s", text.Clip(name, 40), example)
		} else {
			visit(name, fields[name])
		}
	}
}

// readValues reads one value, or a list of different ones, as they were written.
func (l *loader) readValues(name string, node *yaml.Node) (values []string) {
	list := []*yaml.Node{node}
	name = text.Clip(name, 40)
	if node.Kind == yaml.SequenceNode {
		list = node.Content
	}
	if len(list) == 0 {
		l.wrong(node, "the list for %s is empty: write it like %[1]s: [70, 80]", name)
	}
	seen := map[string]bool{}
	for _, item := range list {
		switch {
		case item.Kind != yaml.ScalarNode || strings.ContainsRune(item.Value, 0):
			l.wrong(item, "the variable %s must be plain text, not %s: put it in quotes, or under tune if it is a range", name, describe(item))
			return nil
		case seen[item.Value]:
			l.wrong(item, "the list for %s has %s twice: keep one", name, describe(item))
			return nil
		}
		seen[item.Value], values = true, append(values, item.Value)
	}
	return values
}

func (l *loader) readRange(name string, node *yaml.Node) setup.Range {
	r := setup.Range{Name: name, Whole: true}
	if node.Kind == yaml.SequenceNode {
		return setup.Range{Name: name, Choices: l.readValues(name, node)}
	}
	name = text.Clip(name, 40)
	example := name + ": {min: 0, max: 100}"
	if node.Kind != yaml.MappingNode {
		l.wrong(node, "%s needs a range or a list under tune, not %s: write it like %s or %[1]s: [fast, deep]", name, describe(node), example)
		return r
	}
	before := len(l.mistakes)
	fields := l.mapping(node, "the range of "+name, example, []string{"min", "max"})
	bound := func(key string) float64 {
		word, given := l.scalar(fields[key], key, example)
		number, ok := parseNumber(word)
		if given && (!ok || math.Abs(number) > maxBound) {
			l.wrong(fields[key], "the %s of %s can't be %s: write a number from %g to %g", key, name, describe(fields[key]), -maxBound, maxBound)
		}
		// 0.0 to 1.0 asks for fractions.
		r.Whole = r.Whole && number == math.Trunc(number) && !strings.Contains(word, ".")
		return number
	}
	r.Min, r.Max = bound("min"), bound("max")
	switch {
	case len(l.mistakes) > before:
	case fields["min"] == nil || fields["max"] == nil:
		l.wrong(node, "the range of %s needs both min and max: write it like %s", name, example)
	case r.Min >= r.Max:
		l.wrong(node, "the min of %s must be less than its max: write it like %s", name, example)
	}
	return r
}

// swept turns an entry into one for each combination of the lists in its env.
func (l *loader) swept(e *entry) []*entry {
	if len(e.sweep) == 0 {
		return []*entry{e}
	}
	count := 1
	for _, v := range e.sweep {
		count *= len(v.values)
	}
	entries := make([]*entry, count)
	for i := range entries {
		values, pairs, rest := map[string]string{}, []string{}, i
		for _, v := range e.sweep {
			values[v.name] = v.values[rest%len(v.values)]
			pairs, rest = append(pairs, v.name+"="+values[v.name]), rest/len(v.values)
		}
		one := *e
		one.Bot = *e.With(values)
		one.Name, one.Sweep = disk.CleanName(e.Name+"@"+strings.Join(pairs, "+")), &setup.Sweep{Of: e.Name, Values: values}
		if len(one.Name) > MaxNameBytes {
			number := fmt.Sprintf("~%d", i+1)
			one.Name = strings.ToValidUTF8(one.Name[:MaxNameBytes-len(number)], "") + number
		}
		entries[i] = &one
	}
	return entries
}
