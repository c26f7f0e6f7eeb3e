package arena

import (
	"errors"
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

	"botarena/judge/internal/game"
	"botarena/judge/internal/text"
)

// ReadSetting reads KEY=VALUE as a grid would read KEY: VALUE.
func ReadSetting(spec game.Spec, pair string) (name string, value game.Value, err error) {
	name, word, _ := strings.Cut(pair, "=")
	var names []string
	for _, param := range spec.Params {
		names = append(names, param.Name)
		if param.Name != name {
			continue
		}
		if word == "" {
			return "", "", fmt.Errorf("give it a value, like %s=%s", name, param.Default)
		}
		l := &loader{}
		value, ok := l.readValue(&yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: word}, param)
		if !ok {
			// Its advice on lists is for a grid.
			mistake, _, _ := strings.Cut(l.mistakes[0].Text, ": put a list")
			return "", "", errors.New(mistake)
		}
		return name, value, nil
	}
	if names == nil {
		return "", "", fmt.Errorf("%s has no parameters", spec.Name)
	}
	return "", "", fmt.Errorf("%s has no parameter %q: choose %s", spec.Name, text.Clip(name, 40), text.Or(names))
}
