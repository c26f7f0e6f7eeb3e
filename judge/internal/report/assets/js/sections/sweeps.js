// Sweeps: mean score against each variable that an entry's env lists.

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return [...groups];
}

/** A line for each combination of the other variables. */
function sweepChart(name, variable, bots, scores) {
  const values = [...new Set(bots.map(({ sweep }) => sweep.values[variable]))].sort(collator.compare);
  const numeric = values.every((value) => value.trim() !== "" && isFinite(value));
  const rest = ({ sweep }) => Object.entries(sweep.values).filter(([key]) => key !== variable).map((pair) => pair.join("=")).join(" ");
  const point = ({ bot, sweep }) => ({ x: numeric ? +sweep.values[variable] : values.indexOf(sweep.values[variable]), ...scores.get(bot) });
  const series = groupBy(bots, rest).map(([others, group]) => ({ name: others || name, points: group.map(point).sort((a, b) => a.x - b.x) }));
  return values.length > 1 && lineChart({ series, x: variable, y: `mean score of ${name}`, labels: numeric ? undefined : values });
}

function sweepsSection() {
  const swept = page.bots.filter((bot) => bot.sweep);
  return swept.length > 0 && page.cells.length > 0 && {
    id: "sweeps", label: "Sweeps",
    content: byCell((cell) => {
      const scores = new Map(cell.standings.map(({ bot, score }) => [bot, score]));
      return [
        html("div", { class: "charts" }, groupBy(swept.filter(({ bot }) => scores.get(bot)), (bot) => bot.sweep.of).map(([name, bots]) =>
          Object.keys(bots[0].sweep.values).map((variable) => sweepChart(name, variable, bots, scores)))),
        note("Whiskers are 95% intervals. The best of many settings is partly luck, so test it again on a new seed."),
      ];
    }),
  };
}
