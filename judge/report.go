package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"botarena/judge/internal/report"
	"botarena/judge/internal/report/history"
	"botarena/judge/internal/report/tables"
	"botarena/judge/internal/store"
	"botarena/judge/internal/text"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "write a run's report.html again, or a page on progress over several runs",
		ArgsUsage: "DIR [DIR…]",
		Description: "It covers the games finished so far, so it also works while the run goes on.\n" +
			"Several runs are shown by date if each arena has one, or else in the order given.\n\n" +
			"Examples: judge report results/arena/seed-1\n" +
			"          judge report results/week-1 results/week-2",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "out", Usage: "write the page on progress to `FILE`", Value: "progress.html", TakesFile: true},
		},
		Action: func(c *cli.Context) error {
			if c.NArg() > 1 || c.NArg() == 1 && c.IsSet("out") {
				return reportProgress(c)
			}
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

func reportProgress(c *cli.Context) error {
	var weeks []history.Week
	var inputs []string
	for _, dir := range c.Args().Slice() {
		run, err := openRun(dir)
		if err != nil {
			return err
		}
		week, err := history.Read(run)
		if err = cmp.Or(err, run.Close(), c.Context.Err()); err != nil {
			return err
		}
		weeks, inputs = append(weeks, week), append(inputs, run.Sources()...)
	}
	write := func(w io.Writer) error { return report.WriteCharts(w, history.Charts(weeks)) }
	if err := store.WriteOutput(c.String("out"), inputs, write); err != nil {
		return err
	}
	_, err := fmt.Fprintln(c.App.Writer, text.Line(c.String("out")))
	return err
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
