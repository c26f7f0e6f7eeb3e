package setup

import "slices"

// IsGauntlet reports whether the bots play opponents, and not each other.
func (s *Setup) IsGauntlet() bool { return len(s.Opponents) > 0 }

// Members lists the bots that are not guests.
func (s *Setup) Members() []*Bot {
	return slices.DeleteFunc(slices.Clone(s.Bots), func(b *Bot) bool { return b.Guest })
}

// Guests lists the bots that are.
func (s *Setup) Guests() []*Bot {
	return slices.DeleteFunc(slices.Clone(s.Bots), func(b *Bot) bool { return !b.Guest })
}
