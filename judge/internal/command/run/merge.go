package run

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/store"
	"botarena/judge/internal/text"
)

// Merge joins all the shards of a run into the run that one judge would have
// made. It holds one shard open at a time, and can be repeated or resumed.
func Merge(ctx context.Context, shardDirs []string, output Output) (err error) {
	whole, err := checkShards(shardDirs)
	if err != nil {
		return err
	}
	run, err := store.Begin(output.Dir, whole.Setup, store.Options{Version: output.Version, Protection: whole.Protection, Reused: whole.Reused})
	if err != nil {
		return explainBegin(err, "choose another folder with --out")
	}
	defer func() { err = errors.Join(err, run.Close()) }()
	for _, dir := range shardDirs {
		if err := copyShard(ctx, run, dir); err != nil {
			return explainDisk(err)
		}
	}
	output.Console.Say("Merged %s: %s.", text.Count(len(shardDirs), "shard"), Describe(whole.Setup, schedule.Shard{}))
	if err := output.publish(run); err != nil {
		return explainDisk(err)
	}
	return nil
}

func copyShard(ctx context.Context, run *store.Writer, dir string) error {
	shard, err := store.Open(dir)
	if err != nil {
		return err
	}
	defer shard.Close()
	for game := range schedule.Games(shard.Setup, shard.Shard) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := run.Copy(shard, game); err != nil {
			return err
		}
	}
	return nil
}

// checkShards returns the first shard's manifest with every shard's protection,
// or all the reasons why the shards don't make a run.
func checkShards(dirs []string) (*store.Manifest, error) {
	var whole *store.Manifest
	var first string
	var problems []error
	problem := func(format string, args ...any) { problems = append(problems, fmt.Errorf(format, args...)) }
	found := map[int]string{}
	for _, dir := range dirs {
		shard, err := store.Open(dir)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		shard.Close()
		if shard.Shard.Count == 0 {
			problem("%s is a whole run, not a shard: leave it out", dir)
			continue
		}
		if whole == nil {
			whole, first = new(shard.Manifest), dir
		}
		if differences := mismatches(&shard.Manifest, whole); len(differences) > 0 {
			problem("%s doesn't match %s: it has %s; play every shard from the same arena and bots", dir, first, text.And(differences))
		} else if other, twice := found[shard.Shard.Index]; twice {
			problem("%s and %s are both %s: leave one out", other, dir, shard.Shard)
		} else if shard.Partial {
			problem("%s has played %s of its %s: finish it with --shard %d/%d",
				dir, text.Number(shard.Played), text.Count(shard.Games, "game"), shard.Shard.Index, shard.Shard.Count)
		}
		found[shard.Shard.Index] = dir
		whole.Protection, whole.Reused = append(whole.Protection, shard.Protection...), whole.Reused || shard.Reused
	}
	if whole != nil {
		var missing []string
		for index := 1; index <= whole.Shard.Count; index++ {
			if _, ok := found[index]; !ok {
				missing = append(missing, strconv.Itoa(index))
			}
		}
		if len(missing) > 0 {
			problem("%s missing (%s of %d): play each with --shard, as in --shard %s/%[3]d, and name its folder too",
				text.Count(len(missing), "shard"), text.Clip(text.And(missing), 200), whole.Shard.Count, missing[0])
		}
	}
	return whole, errors.Join(problems...)
}

// mismatches lists how a shard's plan differs from that of another.
func mismatches(shard, other *store.Manifest) []string {
	a, b := shard.Setup, other.Setup
	differences := store.Conflicts(a, b)
	note := func(same bool, what string) {
		if !same {
			differences = append(differences, what)
		}
	}
	note(shard.Shard.Count == other.Shard.Count, fmt.Sprintf("%d shards, not %d", shard.Shard.Count, other.Shard.Count))
	note(slices.EqualFunc(a.Cells, b.Cells, maps.Equal), "another grid")
	note(a.Deals == b.Deals && slices.EqualFunc(a.FileDeals, b.FileDeals, func(x, y setup.FileDeal) bool {
		return x.ID == y.ID && bytes.Equal(x.Data, y.Data)
	}), "other deals")
	note(a.Seatings == b.Seatings && a.Lineups == b.Lineups, "other lineups or seatings")
	note(a.Reuse == b.Reuse && a.Sandbox == b.Sandbox, "another setting of reuse or sandbox")
	for _, bot := range a.Bots {
		twin := b.Bot(bot.Name)
		note(twin != nil, "the extra bot "+bot.Name)
		note(twin == nil || twin.Hash == bot.Hash, "another version of "+bot.Name)
	}
	for _, bot := range b.Bots {
		note(a.Bot(bot.Name) != nil, "no bot "+bot.Name)
	}
	return differences
}
