package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"botarena/judge/internal/command/starter"
	"botarena/judge/internal/text"
)

func initCommand() *cli.Command {
	return &cli.Command{
		Name:      "init",
		Usage:     "write a working arena and starter bots",
		ArgsUsage: "[DIR]",
		Description: "Writes into DIR, or into this folder, and never over a file that is already there.\n\n" +
			"Example:\n  judge init clock-class\n  judge run clock-class/arena.yaml",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "referee", Usage: "write the Python kit and a small game of its own, to grow or to replace with a simulator"},
		},
		Action: initFolder,
	}
}

func initFolder(c *cli.Context) error {
	if err := expectArguments(c, 0, 1); err != nil {
		return err
	}
	dir := cmp.Or(c.Args().First(), ".")
	say := func(words ...any) { fmt.Fprintln(c.App.Writer, text.Line(fmt.Sprint(words...))) }
	write := func(dir string) (starter.Result, error) { return starter.Write(c.Context, dir) }
	if c.Bool("referee") {
		write = starter.WriteReferee
	}
	result, err := write(dir)
	for _, path := range result.Written {
		say("wrote ", filepath.Join(dir, path))
	}
	for _, path := range result.Kept {
		say("kept  ", filepath.Join(dir, path), ", which was already there")
	}
	if err != nil {
		return err
	}
	say()
	if c.Bool("referee") {
		say("Change the rules in: ", text.Command(filepath.Join(dir, starter.Referee)))
		say("Test them:           ", text.Command("judge", "check", "--referee", filepath.Join(dir, starter.Arena)))
		say("Play a tournament:   ", text.Command("judge", "run", filepath.Join(dir, starter.Arena)))
		return nil
	}
	if !result.Python && slices.Contains(result.Written, starter.Arena) {
		say("There is no working python3 here, so the arena has builtin bots alone.")
	}
	say("Play a tournament:  ", text.Command("judge", "run", filepath.Join(dir, starter.Arena)))
	if result.Python {
		say("Try out one bot:    ", text.Command("judge", "check", filepath.Join(dir, starter.PythonBot)))
	}
	return nil
}
