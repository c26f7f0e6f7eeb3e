// Scales take a value to a share of an axis, from 0 to 1, and suggest ticks.

function extent(values) {
  const known = values.filter((value) => value != null);
  return known.length ? known.reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]) : [0, 0];
}

function linearScale(values, wantedTicks = 7) {
  let [low, high] = extent(values);
  if (low === high) [low, high] = [low - (Math.abs(low) || 1), high + (Math.abs(high) || 1)];
  const rough = (high - low) / wantedTicks, power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough * 0.999);
  const margin = (high - low) / 25, from = low - margin, to = high + margin;
  return {
    at: (value) => (value - from) / (to - from),
    ticks: range(2 * wantedTicks).map((i) => (Math.ceil(from / gap) + i) * gap).filter((tick) => tick <= to),
  };
}

/** Logarithmic on both sides of zero and straight near it, so it takes any value. */
function logScale(values, unit = 1) {
  const bend = (value) => Math.asinh(value / unit);
  const [low, high] = extent(values);
  const powers = range(16).map((i) => unit * 10 ** i);
  return {
    at: (value) => (bend(value) - bend(low)) / (bend(high) - bend(low)),
    ticks: [...powers.map((p) => -p).reverse(), 0, ...powers].filter((tick) => tick >= low && tick <= high),
  };
}

/** Drops each tick that would come too near the one before it. */
function spaced(ticks, position, room) {
  const kept = [];
  for (const tick of ticks) if (!kept.length || Math.abs(position(tick) - position(kept.at(-1))) >= room) kept.push(tick);
  return kept;
}

const tickLabel = (value) => (Math.abs(value) >= 1e6 ? exact(value / 1e6) + "M" : Math.abs(value) >= 1e4 ? exact(value / 1e3) + "k" : exact(value));
