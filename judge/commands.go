package main

import "github.com/urfave/cli/v2"

// commands lists the commands in the order that help shows them.
func commands() []*cli.Command {
	return []*cli.Command{
		initCommand(),
		playCommand(),
		runCommand(),
		diffCommand(),
		compareCommand(),
		reportCommand(),
		replayCommand(),
		feedbackCommand(),
		importCommand(),
		gradeCommand(),
		tuneCommand(),
		exportCommand(),
		mergeCommand(),
		checkCommand(),
		builtinCommand(),
		completionCommand(),
	}
}
