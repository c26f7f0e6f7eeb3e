package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"botarena/judge/internal/report"
	"botarena/judge/internal/report/tables"
	"botarena/judge/internal/store"
	"botarena/judge/internal/text"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "write a run's report.html again",
		ArgsUsage: "DIR",
		Description: "It covers the games finished so far, so it also works while the run goes on.\n\n" +
			"Example: judge report results/arena/seed-1",
		Action: func(c *cli.Context) error {
			return withSummary(c, func(summary *tables.Summary) error {
				if err := report.Write(summary.Run, summary); err != nil {
					return err
				}
				_, err := fmt.Fprintln(c.App.Writer, text.Line(summary.Run.Path(report.FileName)))
				return err
			})
		},
	}
}

// withSummary reads the run that is a command's only argument.
func withSummary(c *cli.Context, use func(*tables.Summary) error) error {
	if err := expectArguments(c, 1, 1); err != nil {
		return err
	}
	run, err := openRun(c.Args().First())
	if err != nil {
		return err
	}
	defer run.Close()
	summary, err := tables.Summarize(run)
	if err != nil {
		return err
	}
	return use(summary)
}

// openRun reads a run, and warns of damage to it.
func openRun(path string) (*store.Run, error) {
	run, err := store.Open(path)
	if err == nil {
		console.Warn(run.DamageWarning())
	}
	return run, err
}
