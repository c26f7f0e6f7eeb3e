package replay

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"botarena/judge/internal/bot"
	"botarena/judge/internal/engine"
	"botarena/judge/internal/sandbox"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
)

// SeatedBot is the bot that played in seat, as its files are now.
func (r *Replay) SeatedBot(ctx context.Context, seat int) (*setup.Bot, error) {
	seated := *r.Bots[seat]
	if seated.Builtin != "" {
		// The judge that played the run may have been a temporary file of go run.
		return &seated, bot.HostFor(r.Run.Setup).Ready(ctx, &seated)
	}
	program := seated.Program
	if seated.Adapter != "" {
		// The adapter was written to a cache, which may have been emptied since.
		own := slices.DeleteFunc(slices.Clone(program.Files), func(path string) bool { return path != seated.Path && slices.Contains(program.Argv, path) })
		seated.Program = sandbox.Program{Env: program.Env, Files: own}
		if err := bot.HostFor(r.Run.Setup).Ready(ctx, &seated); err != nil {
			return nil, fmt.Errorf("%s can't be run again: %w", seated.Name, err)
		}
		return &seated, nil
	}
	for _, path := range slices.Concat(program.Files, program.Argv[:min(1, len(program.Argv))]) {
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("%s can't be run again, since %s is gone: put it back, or name a bot with --feed in place of --rerun", seated.Name, path)
		}
	}
	return &seated, nil
}

// A Trial is how a bot answered the lines that a seat was sent.
type Trial struct {
	*engine.Feeding
	replay    *Replay
	seat      int
	bot       string
	exchanges []engine.Exchange
}

// Feed sends a seat's lines to b, confined and timed as in the run, and stops
// at the first reply that differs.
func (r *Replay) Feed(ctx context.Context, seat int, b *setup.Bot, warn func(string)) (*Trial, error) {
	t, err := engine.Open(ctx, r.Run.Setup, engine.Options{Jobs: 1, FeedOnly: true, Hidden: []string{r.Run.Dir}, Warn: warn})
	if err != nil {
		return nil, err
	}
	trial := &Trial{replay: r, seat: seat, bot: b.Name, exchanges: r.Heard(seat)}
	trial.Feeding, err = t.Host.Feed(ctx, b, trial.exchanges)
	return trial, errors.Join(err, t.Close())
}

// Same reports whether the bot did all that the seat did, its fault included.
func (t *Trial) Same() bool {
	recorded := t.replay.Seats[t.seat].Fault
	return t.Matched == len(t.exchanges) ||
		t.Fault != nil && recorded != nil && t.Fault.Kind == recorded.Kind && t.Matched == recorded.Request
}

// String says how the trial went, and is safe to print.
func (t *Trial) String() string {
	var out strings.Builder
	name, recorded := text.Line(t.bot), t.replay.Seats[t.seat].Fault
	fmt.Fprintf(&out, "%s, seat %d\n", t.replay.Title(), t.seat)
	if t.Same() && recorded == nil {
		// The first and last exchanges are start and end.
		fmt.Fprintf(&out, "%s answered all its requests as recorded (%s).\n", name, text.Number(len(t.exchanges)-2))
		return out.String()
	}

	request := min(t.Matched, len(t.exchanges)-1)
	exchange := t.exchanges[request]
	faultedHere := recorded != nil && recorded.Request == request
	if t.Same() {
		fmt.Fprintf(&out, "%s repeats the fault %s.\n%s", name, when(request), Field("sent", quote(exchange.Sent)))
		if t.Fault != nil {
			recorded = t.Fault
		}
		return out.String() + Field("reply", quote(exchange.Reply)) + DescribeFault(recorded)
	}

	fmt.Fprintf(&out, "%s first differs %s.\n%s", name, when(request), Field("sent", quote(exchange.Sent)))
	was := quote(exchange.Reply)
	if faultedHere {
		was += fmt.Sprintf("\n%s: %s", recorded.Kind, recorded.What)
	}
	out.WriteString(Field("recorded", was))
	if t.Fault != nil {
		return out.String() + Field("now", "a fault") + DescribeFault(t.Fault)
	}
	out.WriteString(Field("now", quote(t.Reply)))
	if faultedHere {
		out.WriteString("The record ends here, so the new reply has not been refereed: 'judge check' plays whole games.\n")
	}
	return out.String()
}
