package record

// A ReuseFailure is how a bot's claim to be reusable turned out.
type ReuseFailure string

const (
	Differs      ReuseFailure = "differs"
	Fails        ReuseFailure = "fails"
	Unrepeatable ReuseFailure = "unrepeatable"
)

// Explain is a sentence about the named bot.
func (f ReuseFailure) Explain(bot string) string {
	why := "it gave other replies after an earlier game than it gives in a new process"
	switch f {
	case Fails:
		why = "it failed after an earlier game, and not in a new process"
	case Unrepeatable:
		why = "that can't be checked, since it gave different replies to the same requests"
	}
	return bot + " says that it is reusable, but " + why + ". So all its games use new processes, which is only slower"
}

// Fix is for the bot's authors.
func (f ReuseFailure) Fix() string {
	if f == Unrepeatable {
		return `draw all randomness from the seed in start and don't watch the clock, or leave "reusable" out of its reply`
	}
	return `reset all that it knows of a game at each start, or leave "reusable" out of its reply`
}
