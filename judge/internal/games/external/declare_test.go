package external

import (
	"fmt"
	"strings"
	"testing"
)

func declare(keys string) []byte {
	return []byte(`{"type":"game","protocol":1,"name":"g",` + keys + `}`)
}

func TestShapesAreDeclared(t *testing.T) {
	for keys, want := range map[string]string{
		`"seats":{"min":2,"max":6,"default":4.0}`:               "4 true [] false seats=4",
		`"seats":3,"teams":[[2,0],[1]],"deals_file":true`:       "3 false [[2 0] [1]] true ",
		`"seats":2,"params":[{"name":"seats","default":9}]`:     "2 false [] false seats=9",
		`"seats":2,"details":["fouls","stat","mean","replies"]`: "2 false [] false ",
	} {
		spec, wrong := parseDeclaration(declare(keys))
		if got := fmt.Sprintln(spec.SeatsIn(spec.Defaults()), spec.SeatsVary, spec.Teams, spec.DealsFile, spec.Describe(spec.Defaults())); wrong != nil || got != want+"\n" {
			t.Errorf("%s: %s%v", keys, got, wrong)
		}
	}
}

func TestWrongShapesAreRefused(t *testing.T) {
	for keys, want := range map[string]string{
		`"seats":{"min":2,"max":6}`:                                 `without "default"`,
		`"seats":{"min":2,"max":6,"default":7}`:                     "7 by default",
		`"seats":{"min":0,"max":6,"default":2}`:                     "from 0 to 6",
		`"seats":{"min":2,"max":65,"default":2}`:                    "from 2 to 65",
		`"seats":{"min":2,"max":2,"default":2},"details":["seats"]`: "its range of seats",
		`"seats":{"min":2,"max":4,"default":2},"teams":[[0],[1]]`:   "seats that varies",
		`"seats":2,"teams":[[0],[2]]`:                               "seat 2 in a team",
		`"seats":2,"teams":[[0,1],[1]]`:                             "seat 1 twice",
		`"seats":2,"teams":[[0]]`:                                   "seat 1 in no team",
		`"seats":2,"teams":[]`:                                      "seat 0 in no team",
		`"seats":2,"teams":[[0,1],[]]`:                              "empty",
		`"seats":2,"teams":[[null],[1]]`:                            "null",
		`"seats":2,"teams":[0,1]`:                                   "a list of lists",
	} {
		if _, wrong := parseDeclaration(declare(keys)); wrong == nil || !strings.Contains(wrong.What, want) {
			t.Errorf("%s: %v", keys, wrong)
		}
	}
}
