package main

import "github.com/urfave/cli/v2"

func tuneCommand() *cli.Command {
	return &cli.Command{Name: "tune", Hidden: true}
}
