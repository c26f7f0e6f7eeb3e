package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"botarena/judge/internal/text"
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a script that completes commands and flags in bash, zsh or fish",
		ArgsUsage: "SHELL",
		Description: "Example: eval \"$(judge completion bash)\"\n" +
			"Put that in ~/.bashrc, its like in ~/.zshrc, or 'judge completion fish | source' in config.fish.",
		Action: func(c *cli.Context) error {
			if err := expectArguments(c, 1, 1); err != nil {
				return err
			}
			shells := map[string]func(*cli.App) (string, error){"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}
			write := shells[c.Args().First()]
			if write == nil {
				return fmt.Errorf("there is no completion for %q: choose %s", c.Args().First(), text.Or(slices.Sorted(maps.Keys(shells))))
			}
			script, err := write(c.App)
			if err == nil {
				_, err = fmt.Fprint(c.App.Writer, script)
			}
			return err
		},
	}
}

// bashCompletion lists the words in the script itself. Asking the judge at each
// Tab, as urfave/cli would, can run the command if the line has a "--" in it.
func bashCompletion(app *cli.App) (string, error) {
	var names, cases []string
	for _, command := range app.VisibleCommands() {
		flags := []string{"--help"}
		for _, flag := range command.VisibleFlags() {
			flags = append(flags, "--"+flag.Names()[0])
		}
		names = append(names, command.Name)
		cases = append(cases, fmt.Sprintf("\t*:%s:-*) words='%s' ;;\n", command.Name, strings.Join(slices.Compact(slices.Sorted(slices.Values(flags))), " ")))
	}
	return fmt.Sprintf(`_judge() {
	local word=${COMP_WORDS[COMP_CWORD]} words=
	case $COMP_CWORD:${COMP_WORDS[1]}:$word in
	1:*) words='%s --help --version' ;;
%s	esac
	COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _judge judge
`, strings.Join(names, " "), strings.Join(cases, "")), nil
}

func zshCompletion(app *cli.App) (string, error) {
	script, err := bashCompletion(app)
	return "autoload -U +X compinit bashcompinit\n(( $+functions[compdef] )) || compinit\nbashcompinit\n" + script, err
}

// fishCompletion lets arguments be files, which urfave/cli's script forbids.
func fishCompletion(app *cli.App) (string, error) {
	script, err := app.ToFishCompletion()
	return strings.ReplaceAll(script, " -f ", " "), err
}
