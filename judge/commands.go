package main

import "github.com/urfave/cli/v2"

// commands lists the commands by who needs them. Help sorts the groups by name.
func commands() (all []*cli.Command) {
	for _, group := range []struct {
		name     string
		commands []*cli.Command
	}{
		{"For everyone", []*cli.Command{initCommand(), playCommand(), checkCommand(), runCommand(), replayCommand()}},
		{"For students", []*cli.Command{compareCommand(), tuneCommand(), exportCommand()}},
		{"For teachers", []*cli.Command{importCommand(), gradeCommand(), feedbackCommand(), reportCommand(), diffCommand(), mergeCommand()}},
		{"For the shell", []*cli.Command{builtinCommand(), completionCommand()}},
	} {
		for _, command := range group.commands {
			command.Category, all = group.name, append(all, command)
		}
	}
	return all
}
