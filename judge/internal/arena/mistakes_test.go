package arena

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"botarena/judge/internal/testkit"
	"botarena/judge/internal/text/textfile"
)

func TestEachMistakeHasItsLineAndFix(t *testing.T) {
	testkit.Enter(t, files{
		"greedy.py": "pass", "bots/a*": script, "bots/b*": script, "bots/c*": script, "plain": script,
		"d.jsonl": "{" + oneCard + "}", "bad.jsonl": "{" + oneCard + "}\n{}",
	})
	withBot := func(entry string) string { return "game: clock\nbots:\n- bots/\n- " + entry }
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 10; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10))
	}
	var numbers []string
	for i := range 5000 {
		numbers = append(numbers, fmt.Sprint(i+1))
	}
	for _, c := range []struct{ arena, place, want string }{
		{"# nothing", "", "it is empty"},
		{"- a", "1", "needs keys and values, not a list"},
		{threeBots, "1", "game is missing"},
		{"game: clock", "1", "bots is missing"},
		{"game: clok\n" + threeBots, "1", "did you mean clock?"},
		{"game: chess\n" + threeBots, "1", "write clock, memory or four-cards"},
		{"gmae: clock\n" + threeBots, "1", "did you mean game?"},
		{"game: {run: [python3, nobody.py]}\nbots: bots/", "1", "the referee: nobody.py: there is no such file"},
		{"game: {run: [sh, -c, exit 3]}\nbots: bots/", "1", "exit status 3"},
		{clock + "seating: all", "3", "did you mean seatings?"},
		{clock + "cards: 3", "3", "indent it under grid"},
		{clock + "move: 1s", "3", "indent it under limits"},
		{clock + "seed: 1\nseed: 2", "4", "given twice, here and on line 3"},
		{clock + "seed:", "3", "seed has no value"},
		{clock + "seed: “a b”", "3", "curly quotes"},
		{clock + "seed: 1\u00a0", "3", "no-break"},
		{clock + "seed:\u00a01\ndeals: 2", "3", "no-break"},
		{clock + "limits:\n\tmove: 1s", "4", "not tabs"},
		{"```yaml\n" + clock + "```", "1", "remove the ```"},
		{clock + "---\nseed: 2", "3", "second document"},
		{bomb, "1", "more than 1,000,000 values"},
		{clock + "grid: {cards: [&s " + strings.Repeat("x", 300_000) + strings.Repeat(", *s", 100_000) + "]}", "3", "more than 16 MiB of text"},
		{clock + "grid: " + strings.Repeat("[", 9000) + strings.Repeat("]", 9000), "3", "nested more than 100 deep"},
		{clock + "grid: " + strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000), "3", "nested more than 100 deep"},
		{"game: &a [*a]", "1", "an alias that holds itself"},
		{clock + "deals: -16", "3", "a whole number from 1"},
		{clock + "deals: 0", "3", "a whole number from 1"},
		{clock + "deals: 2.5", "3", "a whole number from 1"},
		{clock + "deals: 1,000", "3", "without commas"},
		{clock + "deals: d.json", "3", "did you mean d.jsonl?"},
		{clock + "deals: d.jsonl\ngrid: {cards: 2}", "4", "ask for one like cards=1"},
		{clock + "deals: bad.jsonl", "bad.jsonl:2", `"hands" must be`},
		{"game: four-cards\nbots: bots/\ndeals: d.jsonl", "3", "takes no deals file"},
		{clock + "grid: {card: 3}", "3", "did you mean cards?"},
		{clock + "grid: {cards: []}", "3", "cards has no values"},
		{clock + "grid:\n  cards:\n  - 3\n  - 100001", "6", "from 0 to 100000, not 100001"},
		{clock + "grid:\n  cards: 3, 10", "4", "square brackets"},
		{clock + "grid: {cards: [1,000]}", "3", "write 1000, not 1,000"},
		{"game: memory\nbots: bots/\ngrid: {pairs: [" + strings.Join(numbers[:25], ",") + "], max_flips: [" + strings.Join(numbers, ",") + "]}", "3", "more than 100,000 cells"},
		{clock + "limits: {move: 100}", "3", "write 100ms or 100s"},
		{clock + "limits: {bank: -1s}", "3", "from 0s to 24h"},
		{clock + "limits: {move: 0s, bank: 0s}", "3", "both zero"},
		{clock + "limits: {memory: 512}", "3", "write 512MiB or 512GiB"},
		{clock + "limits: {memory: 1e30GiB}", "3", "from 1 MiB to"},
		{clock + "limits: {move:1s}", "3", "a space after the colon"},
		{clock + "lineups: 0", "3", "write all, or how many"},
		{clock + "sandbox: false", "3", "write auto, required or off"},
		{clock + "reuse: maybe", "3", "write true, false or across-deals"},
		{"game: clock\nbots: [{builtin: random}]", "2", "add 2 more under bots"},
		{withBot("gredy.py"), "4", "did you mean greedy.py?"},
		{withBot("random"), "4", "write builtin: random"},
		{withBot("builtin: gredy"), "4", "did you mean greedy?"},
		{withBot("plain"), "4", "chmod +x plain"},
		{withBot("{builtin: random, name: z}\n- {builtin: greedy, name: z}"), "5", `two bots are named "z"`},
		{withBot("{name: x}"), "4", "add path, builtin or run"},
		{withBot("{path: greedy.py, builtin: random}"), "4", "has path and builtin"},
		{withBot("{path: bots/, name: x}"), "4", "remove name"},
		{withBot("{path: greedy.py, adaptor: course}"), "4", "did you mean adapter?"},
		{withBot("{builtin: random, adapter: course}"), "4", "an adapter goes with the path"},
		{withBot("{run: python3 greedy.py}"), "4", "write run: [python3, greedy.py]"},
		{withBot("{run: [python3, gredy.py]}"), "4", "did you mean greedy.py?"},
		{withBot("{run: [no-such-command]}"), "4", "no-such-command was not found"},
		{withBot("{run: [sh, plain, .]}"), "4", "its files take in arena.yaml"},
		{withBot("{path: greedy.py, files: [bots]}"), "4", "its files take in bots"},
		{withBot("{path: greedy.py, files: [weights]}"), "4", "weights, under files: there is no such"},
		{withBot("{path: greedy.py, env: [A=1]}"), "4", `env: {LEVEL: "2"}`},
		{withBot("greedy.py\n- {path: greedy.py, name: g}\npython: python9"), "4", ".py bots need python9"},
	} {
		_, err := read(t, c.arena)
		mistakes, _ := errors.AsType[textfile.Mistakes](err)
		place := c.place
		if !strings.Contains(place, ":") {
			place = strings.TrimSuffix("arena.yaml:"+place, ":")
		}
		if len(mistakes) != 1 || !strings.HasPrefix(err.Error(), place+": ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.80q:\n got %v\nwant %s: …%s…", c.arena, err, place, c.want)
		}
	}
}

func TestAllMistakesAtOnce(t *testing.T) {
	testkit.Enter(t, nil)
	_, err := read(t, "bots:\n- nobody.py\n- builtin: none\nsed: 1\ndeals: -16\ngrid: {cards: x}\nlimits: {move: 100}\ngame: clok\ngame: clock\n")
	mistakes, _ := errors.AsType[textfile.Mistakes](err)
	var lines []int
	for _, m := range mistakes {
		lines = append(lines, m.Line)
	}
	if fmt.Sprint(lines) != "[2 3 4 5 6 7 8 9]" {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(clock + "seed: x\ndeals: 3\ngrid: {cards: [1, 2]}\nlimits: {move: 1s, memory: 1GiB}\nlineups: 2\nreuse: no")
	f.Add("game: four-cards\ngrid: {goal: [UP, same]}\nbots:\n- &a {builtin: random, env: {A: 1}}\n- {<<: *a, name: b}")
	path := f.TempDir() + "/arena.yaml"
	f.Fuzz(func(t *testing.T, content string) {
		data, err := textfile.Decode([]byte(content))
		// A referee would be started, and a path could lead anywhere.
		if err != nil || strings.Contains(string(data), "run") || strings.ContainsAny(string(data), `/\`) || strings.Contains(string(data), "..") {
			t.Skip()
		}
		s, err := parse(t.Context(), path, data, Options{Referee: AskReferee})
		if mistakes, _ := errors.AsType[textfile.Mistakes](err); err != nil {
			if len(mistakes) == 0 || strings.ContainsAny(err.Error(), "\x1b\r") || strings.Contains(err.Error(), "%!") && !strings.Contains(string(data), "%") {
				t.Fatalf("a poor error: %q", err)
			}
			return
		}
		if len(s.Bots) < s.Game.Seats || len(s.Cells) == 0 || s.Deals < 1 || s.Seed == "" || s.Limits.Startup <= 0 || s.Limits.Memory <= 0 {
			t.Fatalf("accepted %+v", s)
		}
		for _, cell := range s.Cells {
			for _, param := range s.Game.Params {
				must(t, param.Check(cell[param.Name]))
			}
		}
	})
}
