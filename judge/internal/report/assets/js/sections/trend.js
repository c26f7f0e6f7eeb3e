// Mean score against the first numeric parameter that the grid varies.

function trendSection() {
  const axis = variedParams.find((i) => page.cells.every((cell) => typeof cell.values[i] === "number"));
  if (axis == null) return false;
  const others = variedParams.filter((i) => i !== axis);
  const labels = [...new Set(page.cells.map((cell) => cellLabel(cell, others)))];

  function chart(label) {
    const points = new Map(page.ratings.map(({ bot }) => [bot, []]));
    for (const cell of page.cells.filter((cell) => cellLabel(cell, others) === label)) {
      for (const { bot, score } of cell.standings) points.get(bot).push({ x: cell.values[axis], ...score });
    }
    const series = [...points].map(([name, points]) => ({ name: botLabel(name), points })).filter((s) => s.points.length);
    return lineChart({ series, x: page.params[axis], y: "mean score" });
  }

  return {
    id: "trend", label: `Score by ${page.params[axis]}`,
    content: [
      note("Whiskers are 95% intervals. Choose a name to pick out its line, or to fade it."),
      chooser(paramsTitle(others), labels, (i) => chart(labels[i])),
    ],
  };
}
