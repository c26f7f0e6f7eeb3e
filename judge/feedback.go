package main

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v2"

	"botarena/judge/internal/report/feedback"
	"botarena/judge/internal/report/tables"
	"botarena/judge/internal/text"
)

func feedbackCommand() *cli.Command {
	return &cli.Command{
		Name:      "feedback",
		Usage:     "write a folder for each bot's team: its standing, faults, logs and replays",
		ArgsUsage: "DIR",
		Description: "A folder holds nothing that is private to another team. Its replays give the\n" +
			"deals away, so a regrade needs a new seed.\n\n" +
			"Example: judge feedback results/arena/seed-1 --out handouts",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "out", Usage: "put the teams' folders in `FOLDER`", DefaultText: "DIR/feedback", TakesFile: true},
		},
		Action: func(c *cli.Context) error {
			return withSummary(c, func(summary *tables.Summary) error {
				out := cmp.Or(c.String("out"), summary.Run.Path("feedback"))
				if err := feedback.Write(c.Context, summary, out); err != nil {
					return err
				}
				console.Warn(feedback.Caution(summary.Run))
				teams := text.Count(len(summary.Bots), "bot")
				if leftOut := len(summary.Run.Setup.LeftOut); leftOut > 0 {
					teams += " and " + text.Count(leftOut, "left-out submission")
				}
				_, err := fmt.Fprintf(c.App.Writer, "Feedback for %s is in %s, a folder each.\n", teams, text.Line(out))
				return err
			})
		},
	}
}
