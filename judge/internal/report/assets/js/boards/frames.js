// The board of any game without one of its own: its text, a frame a step.

function framesBoard(frames) {
  const lines = frames.reduce((most, frame) => Math.max(most, frame.split("\n").length), 1);
  const stage = html("pre", { class: "frame", tabindex: 0, style: { "--lines": lines } });
  return { last: Math.max(0, frames.length - 1), stage, show: (step) => void put(stage, frames[step] ?? "This game has no frames.") };
}
