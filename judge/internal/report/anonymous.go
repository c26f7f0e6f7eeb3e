package report

import (
	"slices"
	"strings"

	"botarena/judge/internal/game"
	"botarena/judge/internal/report/replay"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/text"
)

// What follows is how an anonymous page differs. Rules and referees quote replies, and a bot
// names its own stats and errors, so any of those could hold its author's name.

func (p *page) gameID(g schedule.Game) string {
	if p.anonymous {
		return g.PublicID()
	}
	return g.ID
}

func (p *page) foul(reason string) string {
	if p.anonymous {
		return "the referee called a foul"
	}
	return text.Line(reason)
}

func (p *page) note(n replay.Note) replay.Note {
	if p.anonymous {
		n.Stats, n.Fouls = "", slices.Repeat([]string{p.foul("")}, len(n.Fouls))
	}
	return n
}

var standardErrors = strings.Fields(`AssertionError AttributeError EOFError FileNotFoundError ImportError IndentationError
	IndexError JSONDecodeError KeyError MemoryError ModuleNotFoundError NameError OSError OverflowError PermissionError
	RecursionError RuntimeError SyntaxError TypeError UnboundLocalError ValueError ZeroDivisionError Error RangeError
	ReferenceError Exception ArithmeticException ArrayIndexOutOfBoundsException NullPointerException OutOfMemoryError
	StackOverflowError std::bad_alloc std::out_of_range std::runtime_error panic`)

func (f *fault) anonymize() {
	f.Fix = ""
	if !slices.Contains(standardErrors, f.Error) {
		f.Error = ""
	}
	switch f.Kind {
	case game.Illegal:
		f.What = "its reply was against the rules"
	case game.Malformed:
		f.What = "its reply could not be read"
	}
}
