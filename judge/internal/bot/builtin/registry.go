package builtin

import (
	clockchampion "botarena/sample-bots/go/champion/bot"
	fourcardschampion "botarena/sample-bots/go/four-cards/champion/bot"
	fourcardsrandom "botarena/sample-bots/go/four-cards/random/bot"
	clockgreedy "botarena/sample-bots/go/greedy/bot"
	memoryallpairs "botarena/sample-bots/go/memory/all-pairs/bot"
	memorychampion "botarena/sample-bots/go/memory/champion/bot"
	memoryrandom "botarena/sample-bots/go/memory/random/bot"
	memorytworounds "botarena/sample-bots/go/memory/two-rounds/bot"
	clockrandom "botarena/sample-bots/go/random/bot"
)

// Stored games name a builtin by its version, so a released one keeps both its
// version and its play. A new strategy is a new kind. A game's kinds are in
// alphabetical order.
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
