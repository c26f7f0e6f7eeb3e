// The replay viewer: controls, points of view and links. It knows no game.

/**
 * A board draws one game from its Go story's view. It is a function of that
 * view and its seat, which returns {last, stage, seats, show}: the last step, the main
 * picture, any content for each seat's panel, and show(step), which updates
 * them and returns a caption.
 */
const boards = new Map();
const everyone = -1;
const playingPace = 700; // ms a step

function replayLink(game, step = 0, seat = everyone) {
  return `#game=${game}` + (step ? `&move=${step}` : "") + (seat === everyone ? "" : `&seat=${seat}`);
}

const dealLabel = (replay) => [replay.cell, `deal\u00a0${replay.deal}`].filter(Boolean).join(" · ");

function icon(d) {
  return svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d }));
}

function seatPanel(result, seat, content, angle) {
  const known = angle.seat === everyone || angle.seat === seat;
  return html("article", { class: `seat ${tone(seat)}`, "data-seat": seat },
    html("header", {}, mark(seat),
      html("h4", {}, result.bot ? [botName(result.bot), html("small", {}, `seat ${seat}`)] : `Seat ${seat}`),
      html("span", { class: "final" }, html("small", {}, "score"), html("b", { class: "score" }, exact(result.score)))),
    known && result.fault && html("p", { class: "seat-fault" },
      html("span", { class: "badge bad" }, result.fault.kind), " ", faultText(result.fault)),
    known ? content : note(`Hidden from seat ${angle.seat}.`),
    result.log && html("details", {}, html("summary", {}, "Its log"), html("pre", { class: "log" }, result.log)));
}

function viewer(replays) {
  let replay, angle, board, step, playing, addressing;

  const button = (name, d, onclick) => html("button", { type: "button", "aria-label": name, title: name, onclick }, icon(d));
  const play = html("button", { type: "button", class: "play", onclick: () => setPlaying(!playing) });
  const scrubber = html("input", { type: "range", min: 0, "aria-label": "Move", oninput: () => seek(scrubber.valueAsNumber) });
  const position = html("span", { class: "position" });
  const link = html("a", { class: "permalink" }, "Link to this move");
  const heading = html("div", { class: "viewer-heading" });
  const caption = html("p", { class: "caption", "aria-live": "polite" });
  const stage = html("div", { class: "stage" });
  const seats = html("div", { class: "seats" });
  const node = html("div", { class: "viewer panel" }, heading,
    html("div", { class: "viewer-body" },
      html("div", { class: "screen" }, stage, caption,
        html("div", { class: "transport" },
          button("First move", "M3 3h2v10H3zM13 3v10L6 8z", () => seek(0)),
          button("Previous move", "M10.5 2.5 12 4 8 8l4 4-1.5 1.5L5 8z", () => seek(step - 1)),
          play,
          button("Next move", "M5.5 2.5 4 4l4 4-4 4 1.5 1.5L11 8z", () => seek(step + 1)),
          button("Last move", "M11 3h2v10h-2zM3 3v10l7-5z", () => seek(Infinity)),
          scrubber),
        html("div", { class: "under-transport" }, html("span", {}, position, html("span", { class: "keys" }, " · step with ← →")), link)),
      seats));

  function open(wanted, seat, at) {
    replay = wanted;
    const chosen = Math.max(0, replay.angles.findIndex((a) => a.seat === seat));
    put(heading,
      html("h3", {}, html("code", {}, replay.id), html("small", {}, dealLabel(replay))),
      replay.angles.length > 1 && switcher("Seen by", replay.angles.map((a) => (a.seat === everyone ? "Everyone" : `Seat ${a.seat}`)),
        (i) => { look(i, step); address(); }, chosen));
    setPlaying(false);
    look(chosen, at);
  }

  function look(index, at) {
    angle = replay.angles[index];
    board = angle.view ? boards.get(page.game)(angle.view, angle.seat) : framesBoard(angle.frames, angle.seat);
    scrubber.max = board.last;
    put(stage, board.stage);
    put(seats, replay.seats.map((result, seat) => seatPanel(result, seat, board.seats?.[seat], angle)));
    show(at);
  }

  function show(wanted) {
    step = Math.max(0, Math.min(board.last, wanted));
    scrubber.value = step;
    put(caption, board.show(step));
    put(position, `${decimal(step)} of ${decimal(board.last)}`);
    node.classList.toggle("over", step === board.last);
    link.href = replayLink(replay.id, step, angle.seat);
  }

  // Browsers ration changes of address, and a scrubber makes many.
  function address() {
    clearTimeout(addressing);
    const before = location.hash;
    addressing = setTimeout(() => location.hash === before && history.replaceState(null, "", link.href), 150);
  }

  function seek(wanted) {
    setPlaying(false);
    show(wanted);
    address();
  }

  function setPlaying(on) {
    clearInterval(playing);
    if (on && step === board.last) show(0);
    playing = on && setInterval(() => (step + 1 < board.last ? show(step + 1) : seek(board.last)), playingPace);
    play.title = play.ariaLabel = on ? "Pause" : "Play";
    put(play, icon(on ? "M4 3h3v10H4zM9 3h3v10H9z" : "M4.5 2.5v11L14 8z"));
  }

  function follow() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    if (!wanted.get("game")) return;
    const found = replays.find((r) => r.id.startsWith(wanted.get("game")));
    put(missing, !found && `This page does not hold game ${wanted.get("game")}.`);
    if (found) open(found, parseInt(wanted.get("seat")), parseInt(wanted.get("move")) || 0);
    (found ? node : missing).scrollIntoView();
  }

  const missing = html("p", { class: "notice", role: "status" });
  addEventListener("hashchange", follow);
  addEventListener("DOMContentLoaded", follow);
  addEventListener("click", (event) => event.target.closest?.("a")?.hash === location.hash && follow());
  addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || event.altKey || event.ctrlKey || event.metaKey || event.target.matches?.("input, select")) return;
    const { top, bottom } = node.getBoundingClientRect();
    if (bottom < 0 || top > innerHeight) return;
    event.preventDefault();
    seek(step + by);
  });
  open(replays[0], everyone, 0);
  return [missing, node];
}
