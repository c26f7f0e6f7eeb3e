// Estimates in tables. An estimate is {mean, low, high}; too few deals leave
// it without the last two, and a rating may be open at one end.

function intervalLabel({ low, high }, digits) {
  if (low == null) return high == null ? "no interval" : `below ${decimal(high, digits)}`;
  return high == null ? `above ${decimal(low, digits)}` : `${decimal(low, digits)} to ${decimal(high, digits)}`;
}

/** Returns two columns: the mean, and its interval drawn on a shared axis. */
function estimateColumns(title, rows, estimateOf, digits = digitsFor(rows.map((row) => estimateOf(row).mean))) {
  const scale = linearScale(rows.map(estimateOf).flatMap((e) => [e.mean, e.low, e.high]), 5);
  const at = (value) => ({ "--at": `${100 * scale.at(value)}%` });
  const span = (e) => intervalLabel(e, digits);
  const end = (value, open) => (value == null ? open : at(value)["--at"]);
  const bar = (e) => html("div", { class: "interval", role: "img", "aria-label": span(e), title: span(e) },
    scale.ticks.map((tick) => html("i", { class: "rule", style: at(tick) })),
    (e.low ?? e.high) != null && html("i", { class: "span", style: { "--at": end(e.low, "0%"), "--to": end(e.high, "100%") } }),
    e.mean != null && html("i", { class: "dot", style: at(e.mean) }));
  return [
    numberColumn(title, (row) => estimateOf(row).mean, null, {
      class: "estimate", key: "estimate",
      show: (row) => [html("b", {}, decimal(estimateOf(row).mean, digits)), estimateOf(row).mean != null && html("small", {}, span(estimateOf(row)))],
    }),
    {
      class: "bars",
      hint: "95% interval",
      title: html("div", { class: "axis" }, scale.ticks.map((tick) => html("span", { style: at(tick) }, tickLabel(tick)))),
      show: (row) => bar(estimateOf(row)),
    },
  ];
}
