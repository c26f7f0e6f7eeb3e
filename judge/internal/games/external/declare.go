package external

import (
	"fmt"
	"strings"

	"botarena/judge/internal/game"
	"botarena/judge/internal/games"
	"botarena/judge/internal/record/columns"
)

const (
	gameExample  = `{"type":"game","protocol":1,"name":"nim","seats":2,"params":[{"name":"heap","default":21}],"details":["turns"]}`
	paramExample = `{"name":"heap","default":21,"min":1,"max":100} or {"name":"goal","default":"last","choices":["last","misere"]}`

	maxNameBytes = 32
)

// greet asks a new process what game it is.
func greet(p *process) (game.Spec, error) {
	p.send(fmt.Appendf(nil, `{"type":"hello","protocol":%d}`, Protocol))
	line, err := p.receive()
	if err != nil {
		return game.Spec{}, err
	}
	spec, wrong := parseDeclaration(line)
	if wrong != nil {
		wrong.Line = string(line)
		return game.Spec{}, p.blame(wrong)
	}
	return spec, nil
}

func parseDeclaration(line []byte) (game.Spec, *Error) {
	kind, o, wrong := parseLine(line)
	if wrong != nil {
		return game.Spec{}, wrong
	}
	if kind != "game" {
		return game.Spec{}, mistake("answer hello like "+gameExample, "answered hello with a message of type %s", quote(kind))
	}
	// The version comes first, since a later one may have keys that this lacks.
	if version, err := game.Reply(o).Int("protocol"); err == nil && version != Protocol {
		return game.Spec{}, mistake(fmt.Sprintf(`declare "protocol":%d, or get a newer judge`, Protocol), "speaks protocol %d, which this judge doesn't", version)
	}
	var (
		spec   = game.Spec{Params: []game.Param{}, Details: []string{}}
		seats  whole
		params []object
	)
	if wrong := o.read("a declaration", gameExample,
		field{"protocol", new(whole), "a whole number", false},
		field{"name", &spec.Name, "a string", false},
		field{"seats", &seats, "a whole number", false},
		field{"params", &params, "a list of objects", true},
		field{"details", &spec.Details, "a list of strings", true},
	); wrong != nil {
		return game.Spec{}, wrong
	}
	spec.Seats = int(seats)
	for _, o := range params {
		param, wrong := parseParam(o)
		if wrong != nil {
			return game.Spec{}, wrong
		}
		spec.Params = append(spec.Params, param)
	}
	return spec, checkSpec(spec)
}

func parseParam(o object) (game.Param, *Error) {
	var (
		param     game.Param
		usual     scalar
		low, high scalar
		choices   []scalar
	)
	if wrong := o.read("a parameter", paramExample,
		field{"name", &param.Name, "a string", false},
		field{"default", &usual, wantedScalar, false},
		field{"min", &low, "a number within ±1e15", true},
		field{"max", &high, "a number within ±1e15", true},
		field{"choices", &choices, "a list of numbers or strings", true},
	); wrong != nil {
		return param, wrong
	}
	param.Default, param.Min, param.Max = usual.value, low.value, high.value
	for _, choice := range choices {
		param.Choices = append(param.Choices, choice.value)
	}
	if usual.fraction && param.Default.Kind() == game.Whole && choices == nil {
		param.Default += ".0" // which is what lets it take fractions
	}
	for _, bound := range []game.Value{param.Min, param.Max} {
		if bound != "" && (!bound.IsNumber() || !param.Default.IsNumber() || choices != nil) {
			return param, mistake(`give "min" and "max" as numbers, and only to a number without "choices"`,
				"gave the parameter %s a bound that can't apply", quote(param.Name))
		}
	}
	if choices != nil && len(choices) == 0 {
		return param, mistake(`list its values, or leave "choices" out`, "gave the parameter %s no choices", quote(param.Name))
	}
	if err := param.Check(param.Default); err != nil {
		return param, mistake("change the default or what is allowed", "declared a default that it doesn't allow: %v", err)
	}
	return param, nil
}

func checkSpec(spec game.Spec) *Error {
	switch {
	case !wellNamed(spec.Name, "-_"):
		return mistake(nameRule("- and _"), "named its game %s", quote(spec.Name))
	case games.Lookup(spec.Name) != nil:
		return mistake(fmt.Sprintf(`choose another name, such as "my-%s"`, spec.Name), "named its game %q, like one of the judge's own", spec.Name)
	case spec.Seats < 1 || spec.Seats > maxSeats:
		return mistake(fmt.Sprintf("declare from 1 to %d seats", maxSeats), "declared %d seats", spec.Seats)
	case len(spec.Params) > maxColumns || len(spec.Details) > maxColumns:
		return mistake(fmt.Sprintf("declare at most %d of each", maxColumns), "declared %d parameters and %d details", len(spec.Params), len(spec.Details))
	}
	var names []string
	for _, param := range spec.Params {
		names = append(names, param.Name)
	}
	taken := map[string]bool{}
	for _, name := range append(names, spec.Details...) {
		switch {
		case !wellNamed(name, "_"):
			return mistake(nameRule("_"), "named a parameter or detail %s", quote(name))
		case columns.Reserved(name):
			return mistake("choose another name", "named a parameter or detail %q, which is a fixed column of the results", name)
		case taken[name]:
			return mistake("give each parameter and detail a name of its own", "declared the name %q twice", name)
		}
		taken[name] = true
	}
	return nil
}

func wellNamed(name, marks string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	return name != "" && len(name) <= maxNameBytes && strings.Contains(letters, name[:1]) && strings.Trim(name, letters+"0123456789"+marks) == ""
}

func nameRule(marks string) string {
	return fmt.Sprintf("use up to %d lower-case letters, digits, %s, starting with a letter", maxNameBytes, marks)
}
