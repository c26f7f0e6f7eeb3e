package check

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"botarena/judge/internal/text"
)

// widestName is how far the lines of a class are aligned.
const widestName = 30

// checkClass checks several bots at once, and then compares them.
func (b *bench) checkClass(ctx context.Context) (report, error) {
	bots := b.setup.Bots
	r := report{Game: b.setup.Game.Name, Bots: make([]botReport, len(bots))}
	prints := make([]fingerprint, len(bots))
	var done atomic.Int64
	stop := b.Console.Watch(func(int) string { return fmt.Sprintf("%d of %s checked", done.Load(), text.Count(len(bots), "bot")) })
	err := b.each(ctx, len(bots), func(ctx context.Context, i int) (err error) {
		defer done.Add(1)
		c := b.checkerFor(bots[i])
		defer b.session.Forget(c.bot)
		r.Bots[i], err = c.walk(ctx, runStep)
		if err == nil {
			prints[i], err = c.fingerprint()
		}
		return err
	})
	if stop(); err != nil {
		return r, err
	}
	b.showClass(r.Bots)
	starters, err := b.starters(ctx)
	if err == nil {
		err = b.confirm(ctx, prints, starters)
	}
	if err != nil {
		return r, err
	}
	r.Copies = alike(prints, starters)
	b.showCopies(r.Copies)
	return r, nil
}

func runStep(ctx context.Context, s step) (finding, error) { return s.run(ctx) }

// each calls do for 0 to n-1, as many at once as there are jobs.
func (b *bench) each(ctx context.Context, n int, do func(context.Context, int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(b.jobs())
	for i := range n {
		group.Go(func() error { return do(ctx, i) })
	}
	return group.Wait()
}

func (b *bench) showClass(checked []botReport) {
	width, count, lacking := 0, map[Verdict]int{}, map[string]bool{}
	for _, r := range checked {
		width = max(width, min(utf8.RuneCountInString(r.Name), widestName))
	}
	for i, r := range checked {
		var notes []string
		for _, s := range r.worst() {
			notes = append(notes, s.Step+": "+s.Summary)
		}
		if lack := lacks(b.unready[b.setup.Bots[i]]); lack != "" {
			notes, lacking[lack] = []string{"not tried, since this machine lacks something: see the warning"}, true
		} else if r.Verdict == Passed {
			notes = []string{"passed every step"}
		}
		count[r.Verdict]++
		b.printf("%-4s  %-*s  %s\n", marks[r.Verdict], width, r.Name, text.Line(strings.Join(notes, "; ")))
	}
	b.printf("\n%d of %s can play.", count[Passed]+count[Warned], text.Count(len(checked), "bot"))
	if count[Passed] < len(checked) {
		b.printf(" For the evidence and the fix, check one by itself.")
	}
	b.printf("\n")
	for _, lack := range slices.Sorted(maps.Keys(lacking)) {
		b.Console.Warn(lack)
	}
}
