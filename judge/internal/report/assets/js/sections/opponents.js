// A gauntlet's results against each opponent.

function opponentsSection() {
  if (!page.cells.some((cell) => cell.versus !== undefined)) return false;
  const draw = (cell) => {
    const rows = cell.versus;
    if (!rows) return note("Left out, to keep the page small. The run’s opponents.csv holds it.");
    return [
      table(page.kind === "team" ? `opponents ${cellName(cell)}`.trim() : "opponents", [
        page.kind !== "team" && botColumn,
        { title: "Opponent", class: "name", value: (row) => row.opponent },
        ...estimateColumns("Mean score", rows, (row) => row.score ?? {}),
        ...["Wins", "Draws", "Losses"].map((title, i) => numberColumn(title, (row) => row.outcomes[i])),
      ], rows),
      note("The games that had each opponent in them. A win is a finish ahead of that opponent, whoever else played. Bars are 95% intervals."),
    ];
  };
  const labelled = (cell) => [page.cells.length > 1 && html("p", { class: "which" }, `For ${cellName(cell)}`), draw(cell)];
  return { id: "opponents", label: "Opponents", title: "Against each opponent", content: page.kind === "team" ? page.cells.map(labelled) : byCell(draw) };
}
