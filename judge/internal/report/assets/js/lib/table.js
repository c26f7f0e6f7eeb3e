// A table that sorts by any column and filters by any text.

const rowsAtOnce = 100;
const collator = new Intl.Collator("en", { numeric: true });

/**
 * Each column has a title and value(row), by which it sorts and filters, and
 * may have show(row), a class ("number" sorts downwards first) and a hint.
 * Options: first is how many rows show at first; filtered adds the filter;
 * stacked turns rows into cards on a phone.
 */
function table(name, columns, rows, { first = rowsAtOnce, filtered = rows.length > 1, stacked = false } = {}) {
  columns = columns.filter(Boolean);
  let sorted = null, direction = 1, limit = first;
  const filter = html("input", { type: "search", placeholder: "Filter", "aria-label": `Filter ${name}`, oninput: draw });
  const body = html("tbody");
  const footer = html("div", { class: "table-footer" });
  const headings = columns.map((column) => html("th", { scope: "col", class: column.class, title: column.hint },
    column.value ? html("button", { type: "button", onclick: () => sortBy(column) }, column.title) : column.title));

  function sortBy(column) {
    direction = sorted === column ? -direction : column.class?.includes("number") ? -1 : 1;
    sorted = column;
    headings.forEach((heading, i) => (heading.ariaSort = columns[i] !== column ? null : direction > 0 ? "ascending" : "descending"));
    draw();
  }

  function compare(rowA, rowB) {
    const a = sorted.value(rowA), b = sorted.value(rowB);
    if (a == null || b == null) return (a == null) - (b == null);
    return direction * (typeof a === "string" ? collator.compare(a, b) : a - b);
  }

  function matches(row, wanted) {
    return columns.some(({ value }) => typeof value?.(row) === "string" && value(row).toLowerCase().includes(wanted));
  }

  function draw() {
    const wanted = filter.value.trim().toLowerCase();
    const found = rows.filter((row) => !wanted || matches(row, wanted));
    if (sorted) found.sort(compare);
    put(body, found.slice(0, limit).map((row) =>
      html("tr", {}, columns.map((column) => html("td", { class: column.class }, (column.show ?? column.value)(row))))));
    put(footer,
      found.length === 0 && note(wanted ? "No row matches the filter." : "Nothing to show."),
      found.length > limit && html("button", { type: "button", onclick: () => { limit += rowsAtOnce; draw(); } },
        `Show more (${decimal(found.length - limit)} left)`));
  }

  draw();
  return html("div", { class: stacked ? "table stacked" : "table" },
    filtered && html("div", { class: "toolbar" }, filter),
    html("div", { class: "panel" },
      html("div", { class: "scroller" }, html("table", { "aria-label": name }, html("thead", {}, html("tr", {}, headings)), body)),
      footer));
}

function numberColumn(title, value, format = decimal, more = {}) {
  return { title, value, show: (row) => format(value(row)), ...more, class: `number ${more.class ?? ""}` };
}

const botColumn = { title: "Bot", class: "name", value: (row) => row.bot, show: (row) => botName(row.bot) };
