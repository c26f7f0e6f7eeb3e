// The cells of the grid, as labels and as a choice.

const variedParams = range(page.params.length).filter((i) => page.cells.some((cell) => cell.values[i] !== page.cells[0].values[i]));
const valueLabel = (value) => (typeof value === "number" ? exact(value) : String(value));
const paramsTitle = (params = variedParams) => params.map((i) => page.params[i]).join(" / ");
const cellLabel = (cell, params = variedParams) => params.map((i) => valueLabel(cell.values[i])).join(" / ");

/** Shows draw(choice) under a switcher, if there is more than one to choose. */
function chooser(title, labels, draw, first = 0) {
  const chosen = html("div", { class: "chosen" });
  const choose = (i) => put(chosen, draw(i));
  choose(first);
  return html("div", { class: "chooser" }, labels.length > 1 && switcher(title, labels, choose, first), chosen);
}

/** Starts at the last cell, since the smallest setting says the least. */
const byCell = (draw) => chooser(paramsTitle(), page.cells.map((cell) => cellLabel(cell)), (i) => draw(page.cells[i]), page.cells.length - 1);
