// Code generated from sample-bots/go by go generate. DO NOT EDIT.

package builtin

import (
	"botarena/judge/internal/builtin/samples/clockgreedy"
	"botarena/judge/internal/builtin/samples/clockrandom"
)

var registry = [...]entry{
	{"clock", "greedy", Bot{clockgreedy.Main, "a85acb66ba3c4e4d"}},
	{"clock", "random", Bot{clockrandom.Main, "95435b671b56231e"}},
}
