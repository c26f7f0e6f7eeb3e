package arena

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"botarena/judge/internal/game/jsonline"
	"botarena/judge/internal/text"
)

// Bounds on an arena once its aliases are written out, since a few nested
// aliases can stand for billions of values.
const (
	MaxValues        = 1_000_000
	maxExpandedBytes = 16 << 20
	maxDepth         = 100
)

// The parser knows YAML 1.1. An arena's values are read as text, so this is all that 1.2 changes.
var (
	versionLine   = regexp.MustCompile(`(?m)^%YAML[ \t]+1\.2\b`)
	surrogatePair = regexp.MustCompile(`(?i)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}`)
)

// joinSurrogates rewrites JSON's way to escape a character such as an emoji.
func joinSurrogates(data []byte) []byte {
	return surrogatePair.ReplaceAllFunc(data, func(pair []byte) []byte {
		return fmt.Appendf(nil, `\U%08x`, []rune(jsonline.Unquote(`"` + strings.ToLower(string(pair)) + `"`))[0])
	})
}

// document parses the file, and returns its root without aliases, or nil.
func (l *loader) document(data []byte) *yaml.Node {
	var root *yaml.Node
	data = versionLine.ReplaceAll(data, []byte("%YAML 1.1"))
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		if err == io.EOF {
			break
		}
		if err != nil && strings.Contains(err.Error(), "Unicode character escape") && surrogatePair.Match(data) {
			return l.document(joinSurrogates(data))
		}
		if err != nil {
			l.syntaxError(data, err)
			return nil
		}
		if len(document.Content) == 0 || isNull(document.Content[0]) {
			continue
		}
		if root != nil {
			l.wrong(&document, "a second document starts here: remove the --- line, or give each arena a file")
			break
		}
		root = document.Content[0]
	}
	if root == nil {
		l.wrong(&yaml.Node{}, "it is empty: an arena needs at least game and bots, and judge init writes one")
		return nil
	}
	if !l.expand(root, new(expansion), 0) {
		return nil
	}
	return root
}

// An expansion is the size of an arena so far.
type expansion struct{ values, bytes int }

// expand replaces each alias by what it stands for.
func (l *loader) expand(node *yaml.Node, size *expansion, depth int) bool {
	size.values, size.bytes = size.values+1, size.bytes+len(node.Value)
	switch {
	case depth > maxDepth:
		l.wrong(node, "lists or keys are nested more than %d deep here: remove the extra brackets, or an alias that holds itself", maxDepth)
	case size.values > MaxValues:
		l.wrong(node, "with its aliases written out, the arena has more than %s values: use fewer", text.Number(MaxValues))
	case size.bytes > maxExpandedBytes:
		l.wrong(node, "with its aliases written out, the arena holds more than %s of text: use fewer aliases of this value", text.Bytes(maxExpandedBytes))
	default:
		for i, child := range node.Content {
			if child.Kind == yaml.AliasNode {
				node.Content[i] = child.Alias
			}
			if !l.expand(node.Content[i], size, depth+1) {
				return false
			}
		}
		return true
	}
	return false
}

func (l *loader) syntaxError(data []byte, err error) {
	problem := strings.TrimPrefix(err.Error(), "yaml: ")
	at := &yaml.Node{Line: 1}
	if _, err := fmt.Sscanf(problem, "line %d:", &at.Line); err == nil {
		_, problem, _ = strings.Cut(problem, ": ")
	}
	fix := "check the indentation, brackets and quotes from here on, and put quotes round a value that holds : or #"
	if strings.Contains(problem, "exceeded max depth") {
		l.wrong(at, "lists or keys are nested more than %d deep: remove the extra brackets", maxDepth)
		return
	}
	lines := strings.Split(string(data), "\n")
	// The parser names a line near the slip, on either side of it.
	for i := max(at.Line-3, 0); i < min(at.Line+1, len(lines)); i++ {
		if likely := slipIn(lines[i]); likely != "" {
			at.Line, fix = i+1, likely
			break
		}
	}
	l.wrong(at, "this is not valid YAML (%s): %s", text.Clip(problem, 100), fix)
}

func slipIn(line string) (fix string) {
	code, _, _ := strings.Cut(line, "#")
	code = strings.TrimLeft(code, " ")
	switch {
	case strings.HasPrefix(code, "\t"):
		return "indent with spaces, not tabs"
	case strings.HasPrefix(code, "```"):
		return "remove the ``` lines, which came with a copy from a web page"
	case strings.ContainsFunc(code, isOddSpace):
		return oddSpaceFix
	case strings.Contains(code, "=") && !strings.Contains(code, ":"):
		return "write key: value, not key = value"
	}
	return ""
}

const oddSpaceFix = "it has a no-break or invisible space, so type it again with plain ones"

func isOddSpace(r rune) bool {
	return r > unicode.MaxASCII && unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff'
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// describe says what a node is, for a message that it should be something else.
func describe(node *yaml.Node) string {
	switch {
	case node.Kind == yaml.SequenceNode:
		return "a list"
	case node.Kind == yaml.MappingNode:
		return "keys and values"
	case node.Value == "":
		return "nothing"
	}
	return fmt.Sprintf("%q", text.Clip(node.Value, 40))
}

// mapping reads keys and values. With keys, it allows no others, and reads a
// misspelt one as what was meant, so that the slip causes one mistake only.
// It returns nil if node is absent or something else.
func (l *loader) mapping(node *yaml.Node, what, example string, keys []string) map[string]*yaml.Node {
	if node == nil || isNull(node) {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		l.wrong(node, "%s needs keys and values, not %s: write them like %s", what, describe(node), example)
		return nil
	}
	fields, lines := map[string]*yaml.Node{}, map[string]int{}
	var merged []*yaml.Node
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		switch name := key.Value; {
		case key.ShortTag() == "!!merge":
			merged = append(merged, items(value)...)
		case key.Kind != yaml.ScalarNode:
			l.wrong(key, "a key of %s is %s: write a plain word", what, describe(key))
		case lines[name] > 0:
			l.wrong(key, "%s is given twice, here and on line %d: keep one", text.Clip(name, 40), lines[name])
		case keys == nil || slices.Contains(keys, name):
			fields[name], lines[name] = value, key.Line
		default:
			if meant := l.unknownKey(key, what, keys); meant != "" && fields[meant] == nil {
				fields[meant] = value
			}
		}
	}
	for _, other := range merged {
		for name, value := range l.mapping(other, what, example, keys) {
			if fields[name] == nil {
				fields[name] = value
			}
		}
	}
	return fields
}

func (l *loader) unknownKey(key *yaml.Node, what string, keys []string) (meant string) {
	fix := "its keys are " + text.And(keys)
	isParam := slices.Contains(paramNames(), key.Value)
	before, _, glued := strings.Cut(key.Value, ":")
	meant = text.Nearest(key.Value, keys)
	switch {
	case strings.ContainsFunc(key.Value, isOddSpace):
		fix = oddSpaceFix
	case glued && slices.Contains(keys, before):
		fix = "put a space after the colon"
	case slices.Equal(keys, arenaKeys) && slices.Contains(limitKeys, key.Value):
		fix, meant = "indent it under limits", ""
	case slices.Equal(keys, arenaKeys) && isParam:
		fix, meant = "indent it under grid", ""
	case meant != "":
		fix = "did you mean " + meant + "?"
	case len(keys) == 0:
		fix = "this game has no parameters, so remove it"
	case slices.Contains(arenaKeys, key.Value):
		fix = "it belongs to the whole arena, so write it unindented"
	}
	l.wrong(key, "%s has no key %s: %s", what, describe(key), fix)
	return meant
}

// items reads a list, for which a single value may stand.
func items(node *yaml.Node) []*yaml.Node {
	switch {
	case node == nil || isNull(node):
		return nil
	case node.Kind == yaml.SequenceNode:
		return node.Content
	}
	return []*yaml.Node{node}
}
