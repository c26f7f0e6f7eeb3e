package importer

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"botarena/judge/internal/bot/builtin"
	"botarena/judge/internal/games"
	"botarena/judge/internal/report/roster"
	"botarena/judge/internal/text"
)

// slug makes a name fit for a folder and a command line. It leaves its own results as they are.
func slug(name string) string {
	const longest = 80
	words := strings.FieldsFunc(norm.NFC.String(strings.ToLower(name)), func(r rune) bool { return r != '_' && !unicode.In(r, unicode.L, unicode.N, unicode.M) })
	joined := strings.Join(words, "-")
	joined = strings.Trim(strings.ToValidUTF8(joined[:min(len(joined), longest)], ""), "-_")
	switch joined {
	case "":
		return unnamed(name)
	case "readme", "results": // which a folder of bots skips
		return "team-" + joined
	}
	return joined
}

// unnamed is the same each week, and doesn't show the id.
func unnamed(id string) string {
	sum := sha256.Sum256([]byte(id))
	return fmt.Sprintf("team-%x", sum[:3])
}

// A matcher finds the students of a download in the roster.
type matcher struct {
	*roster.Roster
	idsChange    bool
	byID, byName map[string][]*roster.Student
	imported     map[string]bool // the ids that an earlier import wrote, and not the teacher
	found        map[person]*roster.Student
	claimed      map[*roster.Student]bool
}

// assignTeams adds the download's students to the roster, and sorts its submissions by team.
func assignTeams(d *download, r *roster.Roster, earlier imports) map[string][]*submission {
	m := &matcher{r, d.idsChange, map[string][]*roster.Student{}, map[string][]*roster.Student{}, map[string]bool{}, map[person]*roster.Student{}, map[*roster.Student]bool{}}
	for _, record := range earlier {
		for _, id := range record.IDs {
			m.imported[roster.IDKey(id)] = true
		}
	}
	for _, row := range r.Students {
		if row.Team != "" {
			row.Team = slug(row.Team)
		}
		id, name := roster.IDKey(row.ID), roster.NameKey(row.Name)
		m.byID[id], m.byName[name] = append(m.byID[id], row), append(m.byName[name], row)
	}
	for _, find := range []func(person) *roster.Student{m.withID, m.withName} {
		for _, s := range d.submissions {
			for _, p := range s.people {
				if m.found[p] == nil {
					m.claim(p, find(p))
				}
			}
		}
	}
	// A new student may get the name of a team in the roster, unless that team is known to be someone else's.
	taken := map[string]bool{}
	for _, row := range r.Students {
		taken[row.Team] = taken[row.Team] || m.claimed[row] || m.hasLastingID(row)
	}
	teams := map[string][]*submission{}
	for _, s := range d.submissions {
		team := m.teamOf(s, taken)
		teams[team], taken[team] = append(teams[team], s), true
	}
	return teams
}

func (m *matcher) hasLastingID(row *roster.Student) bool {
	return !m.idsChange && m.imported[roster.IDKey(row.ID)]
}

func (m *matcher) withID(p person) *roster.Student {
	for _, row := range m.byID[roster.IDKey(p.id)] {
		if p.id != "" && (!m.idsChange || roster.NameKey(row.Name) == roster.NameKey(p.name) || row.Team == slug(p.name)) {
			return row
		}
	}
	return nil
}

func (m *matcher) withName(p person) *roster.Student {
	namesakes := m.byName[roster.NameKey(p.name)]
	for _, exact := range []bool{true, false} {
		for _, row := range namesakes {
			if p.name != "" && !m.claimed[row] && (p.id == "" || !m.hasLastingID(row)) && (row.Name == p.name || !exact) {
				return row
			}
		}
	}
	return nil
}

func (m *matcher) claim(p person, row *roster.Student) {
	if row == nil {
		return
	}
	m.found[p], m.claimed[row] = row, true
	if p.id != "" && (row.ID == "" || m.imported[roster.IDKey(row.ID)]) {
		row.ID = p.id
	}
}

// teamOf gives a submission the team that the roster has for one of its students, or a new one.
func (m *matcher) teamOf(s *submission, taken map[string]bool) (team string) {
	var names []string
	for _, p := range s.people {
		if row := m.found[p]; row != nil {
			team = cmp.Or(team, row.Team)
		}
		names = append(names, p.name)
	}
	if team == "" {
		base := slug(strings.Join(names, "_"))
		if strings.Join(names, "") == "" {
			base = unnamed(s.people[0].id)
		}
		if slices.ContainsFunc(games.Names(), func(game string) bool { return slices.Contains(builtin.Kinds(game), base) }) {
			base = "team-" + base
		}
		team = base
		for n := 2; taken[team]; n++ {
			team = slug(fmt.Sprintf("%.60s-%d", base, n))
		}
	}
	for _, p := range s.people {
		if m.found[p] == nil {
			if p.id == "" && len(s.people) == 1 && slices.ContainsFunc(m.Students, func(row *roster.Student) bool { return row.Team == team }) {
				continue // the teacher has listed the team's members
			}
			m.Students = append(m.Students, &roster.Student{Name: text.Line(p.name)})
			m.claim(p, m.Students[len(m.Students)-1])
		}
		m.found[p].Team = team
	}
	return team
}
