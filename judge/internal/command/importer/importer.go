// Package importer turns a course site's download into a folder of bots with a roster.
package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"botarena/judge/internal/bot"
	"botarena/judge/internal/bot/detect"
	"botarena/judge/internal/bot/runtime"
	"botarena/judge/internal/paths"
	"botarena/judge/internal/report/roster"
	"botarena/judge/internal/store"
	"botarena/judge/internal/text"
)

// Options say what to import, and where to.
type Options struct {
	Source, Into string
	Except       string    // a folder of bots whose submissions are not imported again, or empty
	Layout       string    // empty to recognise it
	Due          time.Time // zero if there is no deadline to compare with
}

// imports is what was last imported for each team. It tells a new submission
// from the teacher's own changes to the folder or the roster.
type imports map[string]imported

type imported struct {
	Digest   string   `json:"digest"`
	Number   int64    `json:"number,omitempty"`
	IDs      []string `json:"ids,omitempty"`
	DaysLate float64  `json:"days_late,omitempty"`
}

// readImports is empty for a missing or damaged file. Every team then counts as changed, which loses nothing.
func readImports(folder string) (all imports) {
	data, _ := os.ReadFile(filepath.Join(folder, roster.ImportsName))
	if json.Unmarshal(data, &all) != nil || all == nil {
		return imports{}
	}
	return all
}

type importer struct {
	Options
	*download
	imports imports
}

// Import writes a folder for each team. Whatever it replaces, it moves aside.
func Import(ctx context.Context, options Options) (*Result, error) {
	source, _ := filepath.Abs(options.Source)
	into, _ := filepath.Abs(options.Into)
	entries, done, err := list(options.Source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", text.Line(options.Source), err)
	}
	defer done()
	if overlap(source, into) {
		return nil, fmt.Errorf("one of %s and %s is inside the other, and a download is never changed: choose another folder with --into", text.Line(options.Source), text.Line(options.Into))
	}
	im := &importer{Options: options, imports: readImports(options.Into)}
	im.download, err = readDownload(source, entries, options.Layout)
	if err != nil {
		return nil, fmt.Errorf("%s: %s", text.Line(options.Source), text.Line(err.Error()))
	}
	if !options.Due.IsZero() && !slices.ContainsFunc(im.submissions, func(s *submission) bool { return !s.sent.IsZero() }) {
		return nil, fmt.Errorf("a %s download has no times to compare with --due: leave it out, and fill in the column late of %s", im.name, roster.FileName)
	}
	class, err := roster.Read(im.path(roster.FileName))
	hadRoster := err == nil
	if errors.Is(err, fs.ErrNotExist) {
		class = roster.New()
	} else if err != nil {
		return nil, err
	}
	if options.Except != "" {
		if err := im.dropImported(class); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(options.Into, 0o777); err != nil {
		return nil, fmt.Errorf("%w: choose another folder with --into", err)
	}

	teams, members := assignTeams(im.download, class, im.imports), map[string][]*roster.Student{}
	for _, student := range class.Students {
		members[student.Team] = append(members[student.Team], student)
	}
	result := newResult(options.Into, im.download)
	for _, name := range slices.Sorted(maps.Keys(teams)) {
		team := newTeam(name, members[name])
		if err := cmp.Or(im.importTeam(team, teams[name], members[name]), ctx.Err()); err != nil {
			return nil, errors.Join(err, im.save(class))
		}
		result.Teams = append(result.Teams, team)
	}
	for _, name := range slices.Sorted(maps.Keys(im.imports)) {
		if teams[name] != nil || name != slug(name) {
			continue
		}
		team := newTeam(name, members[name])
		team.Status, team.Actions = absent, []string{"not in this download, so its earlier bot stays, and plays"}
		for _, student := range members[name] {
			student.Problem = roster.NotSent
		}
		if members[name] == nil && hadRoster {
			team.Status, team.Actions = removed, []string{"no longer in the roster"}
			if err := im.moveAside(team); err != nil {
				return nil, errors.Join(err, im.save(class))
			}
			delete(im.imports, name)
		}
		result.Teams = append(result.Teams, team)
	}
	return result, im.save(class)
}

// dropImported takes the submissions that the folder Except already has out of the download,
// since a site gives late work only with the whole class's. The teams that stay keep
// the names and members that they have there.
func (im *importer) dropImported(class *roster.Roster) error {
	earlier := readImports(im.Except)
	if len(earlier) == 0 {
		return fmt.Errorf("--except: nothing was imported into %s: name the folder with the class's bots", text.Line(im.Except))
	}
	others, err := roster.Read(filepath.Join(im.Except, roster.FileName))
	if err != nil {
		return err
	}
	teams, hasRows := assignTeams(im.download, others, earlier), map[string]bool{}
	im.submissions = nil
	for _, name := range slices.Sorted(maps.Keys(teams)) {
		u := &unpacker{}
		if files, _ := u.read(u.choose(teams[name]), im.name == "canvas"); files.digest() == earlier[name].Digest {
			delete(teams, name)
		}
		im.submissions = append(im.submissions, teams[name]...)
	}
	if len(im.submissions) == 0 {
		return fmt.Errorf("%s has no submission that is not already in %s", text.Line(im.Source), text.Line(im.Except))
	}
	for _, s := range class.Students {
		hasRows[s.Team] = true
	}
	for _, s := range others.Students {
		if teams[s.Team] != nil && !hasRows[s.Team] {
			class.Students = append(class.Students, &roster.Student{Name: s.Name, ID: s.ID, Team: s.Team})
		}
	}
	return nil
}

// overlap reports whether writing into a folder, which may not exist yet, could change the download.
func overlap(source, into string) bool {
	existing := into
	for _, err := os.Stat(existing); err != nil; _, err = os.Stat(existing) {
		existing = filepath.Dir(existing)
	}
	source = paths.Real(source)
	return paths.Within(paths.Real(existing), source) || paths.Within(source, paths.Real(into))
}

func (im *importer) path(elements ...string) string {
	return filepath.Join(append([]string{im.Into}, elements...)...)
}

func (im *importer) save(class *roster.Roster) error {
	return cmp.Or(
		store.WriteFile(im.path(roster.FileName), func(w io.Writer) error { _, err := w.Write(class.Bytes()); return err }),
		store.WriteFile(im.path(roster.ImportsName), func(w io.Writer) error { return json.NewEncoder(w).Encode(im.imports) }),
	)
}

// importTeam returns an error only if the team did not cause it.
func (im *importer) importTeam(team *Team, attempts []*submission, members []*roster.Student) error {
	u := &unpacker{}
	s := u.choose(attempts)
	files, refusal := u.read(s, im.name == "canvas")
	team.Actions = append(team.Actions, u.did...)
	before, known := im.imports[team.Name]
	now := imported{Digest: files.digest(), Number: s.latest().number, DaysLate: im.daysLate(s)}
	for _, attempt := range attempts {
		for _, p := range attempt.people {
			if p.id != "" && !slices.Contains(now.IDs, p.id) {
				now.IDs = append(now.IDs, p.id)
			}
		}
	}
	_, missing := os.Lstat(im.path(team.Name))
	switch {
	case refusal != nil:
	case missing == nil && now.Digest == before.Digest:
		team.Status = unchanged
	default:
		refusal = im.install(team, files)
		if refusal != nil && !isBadName(refusal) {
			return refusal
		} else if refusal != nil {
			refusal = errors.New("its files' names clash, or don't fit this disk: rename them")
		}
	}
	if refusal != nil {
		team.Status, team.Problem, team.Actions, now.Digest = refused, text.Line(refusal.Error()), []string{}, before.Digest
		if missing == nil {
			team.Actions = append(team.Actions, "its earlier folder stays, and plays")
		}
	}
	// The teacher's own figure for lateness is kept until the submission changes.
	same := known && now.Digest == before.Digest && now.Number == before.Number && slices.Equal(now.IDs, before.IDs)
	if same && im.Due.IsZero() {
		now.DaysLate = before.DaysLate
	}
	for _, student := range members {
		if known && !same || now.DaysLate != before.DaysLate {
			student.DaysLate = now.DaysLate
		}
		student.Problem, team.DaysLate = team.Problem, max(team.DaysLate, student.DaysLate)
	}
	im.imports[team.Name] = now
	if refusal == nil {
		team.findEntry(im.path(team.Name))
	}
	return nil
}

// findEntry says what a look at the files can. Which of several files answers start is for check and run to see.
func (team *Team) findEntry(folder string) {
	folder, _ = filepath.Abs(folder)
	entries, err := detect.EntriesOf(folder)
	if err == nil {
		err = cmp.Or(entries[0].Unfit, (&bot.Resolver{}).Inspect(bot.At(folder)))
	}
	_, ofMachine := errors.AsType[runtime.MachineError](err)
	_, lacks := errors.AsType[runtime.Unavailable](err)
	if err != nil && !ofMachine && !lacks {
		team.Problem = text.Line(err.Error())
		return
	}
	var names []string
	for _, e := range entries {
		if e.Turn == entries[0].Turn {
			name, _ := filepath.Rel(folder, cmp.Or(e.Project, e.File))
			names = append(names, name)
		}
	}
	team.Entry, team.Language = text.Or(slices.Compact(names)), entries[0].Language
}

// choose takes the latest of a team's submissions that holds more than documents.
func (u *unpacker) choose(attempts []*submission) *submission {
	slices.SortStableFunc(attempts, func(a, b *submission) int { return b.latest().compare(a.latest()) })
	i := max(0, slices.IndexFunc(attempts, func(s *submission) bool { return !s.onlyDocuments() }))
	if i > 0 {
		u.note("took %s, since what came later holds no code", clip(attempts[i].owner))
	} else if len(attempts) > 1 {
		u.note("took %s, the latest of %d", clip(attempts[i].owner), len(attempts))
	}
	return attempts[i]
}

// read returns a submission's files as they are to be written, or why it is refused.
func (u *unpacker) read(s *submission, numbered bool) (tree, error) {
	uploads := s.uploads
	if numbered {
		uploads = u.unnumber(uploads)
	}
	var entries []entry
	for _, up := range uploads {
		entries = append(entries, up.entry)
	}
	files, err := u.unpack(entries, 0)
	if err != nil {
		return nil, err
	}
	files = u.flatten(files)
	u.repair(files)
	return files, nil
}

// daysLate counts each day that has begun. Canvas says only that work was late, which counts as one.
func (im *importer) daysLate(s *submission) float64 {
	if s.latest().late {
		return 1
	} else if im.Due.IsZero() || !s.sent.After(im.Due) {
		return 0
	}
	return math.Ceil(s.sent.Sub(im.Due).Hours() / 24)
}
