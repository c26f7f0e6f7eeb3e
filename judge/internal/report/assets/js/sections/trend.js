// Mean score against the first numeric parameter that the grid varies.

function trendSection() {
  const axis = variedParams().find((i) => page.cells.every((cell) => typeof cell.values[i] === "number"));
  if (axis == null) return false;
  const others = variedParams().filter((i) => i !== axis), picked = [];

  function chart() {
    const points = new Map(page.ratings.map(({ bot }) => [bot, []])), label = cellName(shownCell(), others);
    for (const cell of page.cells.filter((cell) => cellName(cell, others) === label)) {
      for (const { bot, score } of cell.standings) if (score) points.get(bot).push({ x: cell.values[axis], ...score });
    }
    const series = [...points].map(([name, points]) => ({ name: botLabel(name), points })).filter((s) => s.points.length);
    return [label && html("p", { class: "which" }, `For ${label}`), lineChart({ series, x: page.params[axis], y: "mean score" }, picked)];
  }

  return {
    id: "trend", label: `Score by ${page.params[axis]}`,
    content: [
      note("Whiskers are 95% intervals: where they overlap, the order may be luck. Choose a name to pick out its line."),
      others.length ? following(chart) : chart(),
    ],
  };
}
