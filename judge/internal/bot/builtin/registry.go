// Code generated from sample-bots/go by go generate. DO NOT EDIT.

package builtin

import (
	"botarena/judge/internal/bot/builtin/samples/clockchampion"
	"botarena/judge/internal/bot/builtin/samples/clockgreedy"
	"botarena/judge/internal/bot/builtin/samples/clockrandom"
	"botarena/judge/internal/bot/builtin/samples/fourcardschampion"
	"botarena/judge/internal/bot/builtin/samples/fourcardsrandom"
	"botarena/judge/internal/bot/builtin/samples/memoryallpairs"
	"botarena/judge/internal/bot/builtin/samples/memorychampion"
	"botarena/judge/internal/bot/builtin/samples/memoryrandom"
	"botarena/judge/internal/bot/builtin/samples/memorytworounds"
)

var registry = [...]entry{
	{"clock", "champion", Bot{clockchampion.Main, "c5003de2f5141e61"}},
	{"clock", "greedy", Bot{clockgreedy.Main, "a85acb66ba3c4e4d"}},
	{"clock", "random", Bot{clockrandom.Main, "95435b671b56231e"}},
	{"four-cards", "champion", Bot{fourcardschampion.Main, "2cca4e3bd3e08866"}},
	{"four-cards", "random", Bot{fourcardsrandom.Main, "15662a05f76388c2"}},
	{"memory", "all-pairs", Bot{memoryallpairs.Main, "5e19826b51eed92d"}},
	{"memory", "champion", Bot{memorychampion.Main, "cf10fd8c2543f121"}},
	{"memory", "random", Bot{memoryrandom.Main, "db4b8cf834edd8ab"}},
	{"memory", "two-rounds", Bot{memorytworounds.Main, "3d47da328135ffc4"}},
}
