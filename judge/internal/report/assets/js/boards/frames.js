// The board of any game without one of its own: its text, a frame a step.

function framesBoard(frames, seat) {
  const lines = frames.reduce((most, frame) => Math.max(most, frame.split("\n").length), 1);
  // A referee draws for everyone, and its lines must not wrap. A seat is mostly shown messages.
  const stage = html("pre", { class: seat === everyone ? "frame" : "frame messages", tabindex: 0, style: { "--lines": lines } });
  return { last: Math.max(0, frames.length - 1), stage, show: (step) => void put(stage, frames[step] ?? "This game has no frames.") };
}
