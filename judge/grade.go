package main

import "github.com/urfave/cli/v2"

func gradeCommand() *cli.Command {
	return &cli.Command{Name: "grade", Hidden: true}
}
