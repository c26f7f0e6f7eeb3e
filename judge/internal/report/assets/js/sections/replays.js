// The viewer, and the list of the games that the page holds.

function replaysSection() {
  if (page.cells.length === 0) return false;
  // The best games come first, and the viewer opens on the leader's.
  const places = new Map(page.ratings.map(({ bot }, i) => [bot, i]));
  const order = (replay) => Math.min(places.size, ...(replay.reasons ?? []).filter(({ what }) => what === "best").map(({ bot }) => places.get(bot)));
  const replays = [...page.replays].sort((a, b) => order(a) - order(b));
  const why = (replay) => (replay.reasons ?? []).map(({ bot, what }) => (page.kind === "team" ? what : `${bot}: ${what}`)).join(", ");
  const seated = ({ bot, score, fault }, seat) => bot && html("span", {},
    page.seats > 1 && mark(seat), " ", page.kind === "run" && botName(bot), " ", html("b", {}, exact(score)),
    page.kind === "team" && page.seats > 1 && ` in seat ${seat}`,
    fault && [" ", html("span", { class: "badge bad" }, fault.kind)]);
  return {
    id: "replays", label: "Replays",
    content: [
      note(page.selection, page.kind === "run" && !page.complete &&
        [" For any other: ", html("code", { class: "command" }, "judge replay DIR GAME --html game.html")]),
      replays.length > 0 && [
        viewer(replays),
        table("games", [
          { title: "Game", value: (row) => row.id, show: (row) => html("a", { href: replayLink(row.id) }, html("code", {}, row.id.slice(0, 9))) },
          { title: "Deal", class: "deal", value: dealLabel },
          {
            title: "Scores", value: (row) => row.seats.map(({ bot, fault }) => `${bot ?? ""} ${fault?.kind ?? ""}`).join(" "),
            show: (row) => html("div", { class: "lineup" }, row.seats.map(seated)),
          },
          { title: "Chosen as", class: "why", value: (row) => why(row) || null },
        ], replays, { first: 10, stacked: true }),
      ],
    ],
  };
}
