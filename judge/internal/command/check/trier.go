package check

import (
	"bytes"
	"context"
	"strings"

	"botarena/judge/internal/command"
	"botarena/judge/internal/text"
	"botarena/judge/internal/text/progress"
)

// Trier returns a function that checks a submission's folder in an arena, and says why it fails or returns "".
func Trier(arena string, console *progress.Console) func(context.Context, string) (string, error) {
	return func(ctx context.Context, folder string) (string, error) {
		var out bytes.Buffer
		verdict, err := Run(ctx, Options{Setting: command.Setting{Arena: arena}, Bot: folder, Out: &out, Console: console})
		if err != nil || verdict != Failed {
			return "", err
		}
		_, failure, _ := strings.Cut(out.String(), marks[Failed])
		failure, _, _ = strings.Cut(failure, "\n")
		return "at the step " + text.Clip(strings.Join(strings.Fields(failure), " "), 200), nil
	}
}
