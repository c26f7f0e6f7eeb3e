package main

import (
	"errors"

	"github.com/urfave/cli/v2"

	"botarena/judge/internal/command/grade"
	"botarena/judge/internal/store"
	"botarena/judge/internal/text"
)

func gradeCommand() *cli.Command {
	return &cli.Command{
		Name:      "grade",
		Usage:     "print a grade for each student as CSV, or fill in a gradebook",
		ArgsUsage: "DIR",
		Description: `In each cell, straight lines join the mean scores of the scale's bots, and each team's
mean is read off them. A game in which a bot was retired counts as the worst, and earns
0 points at most. The cells are averaged, and the grade is kept between 0 and --max.

Example: judge grade results/final --scale random=40,champion=100 > grades.csv`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "scale", Usage: "the points that two or more bots or opponents are worth, as `BOT=POINTS,BOT=POINTS`"},
			&cli.StringFlag{Name: "by", Usage: "compare the bots by `WHAT`: score or wins", Value: "score"},
			&cli.Float64Flag{Name: "max", Usage: "the highest grade, in `POINTS`", Value: 100},
			&cli.StringFlag{Name: "late-penalty", Usage: "take off `COST` for each day late: points, like 5, or a share of the grade, like 10%"},
			&cli.StringFlag{Name: "roster", Usage: "read the students from `FILE`", DefaultText: "roster.csv beside the bots", TakesFile: true},
			&cli.StringFlag{Name: "gradebook", Usage: "print `FILE`, an export of Canvas or Moodle, with the grades in it", TakesFile: true},
			&cli.StringFlag{Name: "column", Usage: "fill the gradebook's column `HEADING`"},
			&cli.StringFlag{Name: "out", Usage: "write the CSV to `FILE`", TakesFile: true},
			jsonFlag(),
		},
		Action: gradeRun,
	}
}

func gradeRun(c *cli.Context) error {
	if err := expectArguments(c, 1, 1); err != nil {
		return err
	}
	gradebook, column, out := c.String("gradebook"), c.String("column"), c.String("out")
	if !c.IsSet("scale") {
		return errors.New("grade needs --scale, with two or more of the run's bots and their points, like --scale random=40,champion=100")
	} else if (gradebook == "") != (column == "") {
		return errors.New("--gradebook and --column go together: name the site's export, and the heading of the column to fill")
	}
	run, err := openRun(c.Args().First())
	if err != nil {
		return err
	}
	defer run.Close()
	result, err := grade.Run(c.Context, run, grade.Options{Scale: c.String("scale"), By: c.String("by"), Max: c.Float64("max"), LatePenalty: c.String("late-penalty"), Roster: c.String("roster")})
	if err == nil && gradebook != "" {
		err = result.Fill(gradebook, column)
	}
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		console.Warn(warning)
	}
	if book := result.Gradebook; book != nil {
		console.Say("Filled %s of %s.", text.Count(book.Filled, "cell"), text.Line(book.Column))
	}
	if out != "" {
		inputs := append(run.Sources(), gradebook, c.String("roster"))
		if err := store.WriteOutput(out, inputs, result.Print); err != nil || !c.Bool("json") {
			return err
		}
	}
	return printOrEncode(c, result)
}
