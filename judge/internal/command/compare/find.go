package compare

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"botarena/judge/internal/bot"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
)

// find returns the arena's bot with that name or, failing that, at that path.
func find(s *setup.Setup, word string) (*setup.Bot, error) {
	if named := s.Bot(word); named != nil {
		return named, nil
	}
	file, err := os.Stat(word)
	var names []string
	for _, b := range s.Bots {
		if err == nil && isAt(b, file) {
			names = append(names, b.Name)
		}
	}
	leftOut := slices.IndexFunc(s.LeftOut, func(l setup.LeftOut) bool {
		return l.Name == word || err == nil && (l.Name == bot.NameOf(word) || l.Name == filepath.Base(word))
	})
	switch {
	case len(names) == 1:
		return s.Bot(names[0]), nil
	case len(names) > 1:
		return nil, fmt.Errorf("%q is the path of %s: give one of those names", word, text.Clip(text.And(names), 200))
	case leftOut >= 0:
		return nil, fmt.Errorf("%q is left out of the arena: %s", word, s.LeftOut[leftOut].Reason)
	case err == nil:
		return nil, fmt.Errorf("%q is not one of the arena's bots: list it under bots in the arena file", word)
	}
	return nil, unknownBot(s, word)
}

// isAt reports whether file is the bot's path, or a word of its command.
func isAt(b *setup.Bot, file os.FileInfo) bool {
	if b.Builtin != "" {
		return false
	}
	return slices.ContainsFunc(append([]string{b.Path}, b.Program.Argv...), func(word string) bool {
		own, err := os.Stat(bot.Resolve(b.Program.Dir, word))
		return word != "" && err == nil && os.SameFile(own, file)
	})
}

func unknownBot(s *setup.Setup, name string) error {
	const mostListed = 12
	var names []string
	for _, b := range s.Bots {
		names = append(names, b.Name)
	}
	help := "give a name, such as " + text.Or(names[:min(len(names), mostListed)])
	if nearest := text.Nearest(name, names); nearest != "" {
		help = "did you mean " + nearest + "?"
	}
	return fmt.Errorf("the arena has no bot named %q; %s", name, help)
}
