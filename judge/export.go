package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"botarena/judge/internal/command/export"
	"botarena/judge/internal/text"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     "print every request and reply of a run, for training and analysis",
		ArgsUsage: "DIR",
		Description: "Each line is a JSON object with game, seat, bot, request, reply and the seat's final score.\n\n" +
			"Example: judge export results/arena/seed-1 --bot champion > moves.jsonl",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "bot", Usage: "keep to the seats of the bot `NAME`"},
			&cli.BoolFlag{Name: "json", Hidden: true}, // it always is
		},
		Action: func(c *cli.Context) error {
			if err := expectArguments(c, 1, 1); err != nil {
				return err
			}
			run, err := openRun(c.Args().First())
			if err != nil {
				return err
			}
			defer run.Close()
			if run.Partial {
				console.Warn(fmt.Sprintf("the run is partial: it has %s of %s", text.Number(run.Played), text.Count(run.Games, "game")))
			}
			return export.Write(c.Context, c.App.Writer, run, c.String("bot"))
		},
	}
}
