// A line chart with intervals. Each series is {name, points}, and each point
// an estimate with an x. Lines beyond the first few are grey until chosen.

const logFrom = 20; // the ratio of largest to smallest at which an axis turns logarithmic

function chartScales(points) {
  const xs = [...new Set(points.map((p) => p.x))].sort((a, b) => a - b);
  const ys = points.flatMap((p) => [p.mean, p.low, p.high]);
  const [smallest, largest] = extent(xs.filter((x) => x > 0));
  const sizes = new Map();
  for (const p of points) sizes.set(p.x, Math.max(sizes.get(p.x) ?? 1, Math.abs(p.mean)));
  const [least, most] = extent([...sizes.values()]);
  const logX = largest >= logFrom * smallest && smallest > 0, logY = most >= logFrom * least;
  const x = logX ? logScale(xs, smallest) : { at: (value) => (value - xs[0]) / (xs.at(-1) - xs[0] || 1) };
  return { xs, x, y: logY ? logScale(ys) : linearScale(ys), logX, logY };
}

function lineChart(series, xTitle, yTitle) {
  const { xs, x, y, logX, logY } = chartScales(series.flatMap((s) => s.points));
  const colouredAtFirst = series.length <= shapes.length ? series.length : 5;
  const coloured = range(shapes.length).map((i) => (i < colouredAtFirst ? series[i] : null)); // by tone
  const plot = html("div", { class: "plot" });

  function draw() {
    const width = plot.clientWidth, height = width < 500 ? 290 : 360;
    const left = 48, right = width - 8, top = 34, bottom = height - 44, inset = 22;
    const px = (value) => left + inset + x.at(value) * (right - left - 2 * inset);
    const py = (value) => bottom - y.at(value) * (bottom - top);
    const shown = coloured.filter(Boolean);
    const line = (points, shift = 0) => svg("polyline", { points: points.map((p) => `${px(p.x) + shift},${py(p.mean)}`).join(" ") });

    put(plot, svg("svg", { width, height, role: "img", "aria-label": `${yTitle} against ${xTitle}; the standings hold the same numbers` },
      svg("text", { class: "axis-title", x: 0, y: 12 }, yTitle, logY && " (log scale)"),
      svg("text", { class: "axis-title x", x: (left + right) / 2, y: height - 4 }, xTitle, logX && " (log scale)"),
      spaced(y.ticks, py, 16).map((tick) => [
        svg("line", { class: tick === 0 ? "grid zero" : "grid", x1: left, x2: right, y1: py(tick), y2: py(tick) }),
        svg("text", { class: "y", x: left - 8, y: py(tick) }, tickLabel(tick)),
      ]),
      spaced(xs, px, 36).map((tick) => svg("text", { class: "x", x: px(tick), y: bottom + 20 }, tickLabel(tick))),
      series.filter((s) => !shown.includes(s)).map((s) => svg("g", { class: "series grey" }, svg("title", {}, s.name), line(s.points))),
      shown.map((s, i) => {
        const index = coloured.indexOf(s), shift = (i - (shown.length - 1) / 2) * 4; // so that intervals don't hide each other
        return svg("g", { class: `series ${tone(index)}` }, line(s.points, shift), s.points.map((p) => svg("g", {},
          svg("title", {}, `${s.name}: ${decimal(p.mean, 2)} at ${xTitle} = ${exact(p.x)}`),
          p.low != null && svg("line", { x1: px(p.x) + shift, x2: px(p.x) + shift, y1: py(p.low), y2: py(p.high) }),
          shape(index, 4.5, px(p.x) + shift, py(p.mean)))));
      }).reverse()));
    series.forEach((s, i) => {
      keys[i].ariaPressed = shown.includes(s);
      put(keys[i], shown.includes(s) ? mark(coloured.indexOf(s)) : html("i", { class: "mark" }), botName(s.name));
    });
  }

  function toggle(s) {
    if (coloured.includes(s)) coloured[coloured.indexOf(s)] = null;
    else coloured[coloured.includes(null) ? coloured.indexOf(null) : coloured.length - 1] = s;
    draw();
  }

  const keys = series.map((s) => html("button", { type: "button", onclick: () => toggle(s) }));
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(plot);
  return html("div", { class: "chart panel" }, plot, html("div", { class: "legend" }, keys));
}
