package main

import (
	"encoding/json"
	"io"

	"github.com/urfave/cli/v2"

	"botarena/judge/internal/command/diff"
)

func diffCommand() *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Usage:     "say what changed between two runs, and whether it is more than luck",
		ArgsUsage: "DIR DIR",
		Description: `Each DIR is a run's folder, or a file inside it. Between two seeds, diff shows
how each bot's score and place moved, and the seeds pooled. On one seed, it also
shows the games that changed and their first move that differs.

It exits with 0 if no game differs, 1 if any does, and 2 if it can't tell.

Example: judge diff results/arena/seed-1 results/arena/seed-2`,
		Flags: []cli.Flag{
			switchFlag("all", "list every changed score and game, however many"),
			switchFlag("json", "print the result as JSON, with every score and changed game"),
		},
		Action: diffRuns,
	}
}

func diffRuns(c *cli.Context) error {
	if err := expectArguments(c, 2, 2); err != nil {
		return err
	}
	a, err := openRun(c.Args().Get(0))
	if err != nil {
		return err
	}
	defer a.Close()
	b, err := openRun(c.Args().Get(1))
	if err != nil {
		return err
	}
	defer b.Close()
	report, err := diff.Runs(c.Context, a, b, c.Bool("all") || c.Bool("json"))
	if err != nil {
		return err
	}
	if err := printOrEncode(c, report); err != nil || report.Same {
		return err
	}
	return errNegative
}

// printOrEncode writes an answer for people or, with --json, for programs.
func printOrEncode(c *cli.Context, answer interface{ Print(io.Writer) error }) error {
	if !c.Bool("json") {
		return answer.Print(c.App.Writer)
	}
	encoder := json.NewEncoder(c.App.Writer)
	encoder.SetIndent("", "  ")
	return encoder.Encode(answer)
}
