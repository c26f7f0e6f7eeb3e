// Faults, by bot and kind, with the first of each and its cure.

function faultText({ what, cure, output }) {
  return [sentence(what), output && html("pre", { class: "log" }, output), cure && html("span", { class: "cure" }, html("b", {}, "Fix: "), cure + ".")];
}

function reproduction({ game, seat }) {
  if (page.kind === "run") return `judge replay DIR ${game} --seat ${seat} --rerun`;
  return page.replays.some((replay) => replay.id === game) && `YOUR-BOT < replays/${game}.jsonl`;
}

function faultsSection() {
  if (page.cells.length === 0) return false;
  const section = { id: "faults", label: "Faults" };
  const rows = [...page.bots, ...(page.opponents ?? [])].flatMap(({ bot, games, kinds }) => kinds.map((kind) => ({ bot, games, ...kind }))).sort((a, b) => b.count - a.count);
  if (rows.length === 0) return { ...section, content: note("None: every reply was legal and in time.") };
  const held = new Set(page.replays.map((replay) => replay.id));
  return {
    ...section,
    content: [
      note("A fault retires a bot for the rest of that game, and ranks it last. ", page.kind === "run" && ["In the commands, ", html("code", {}, "DIR"), " is the run’s folder."]),
      table("faults", [
        page.kind === "run" && botColumn,
        { title: "Fault", value: (row) => row.kind, show: (row) => html("span", { class: "badge bad" }, row.kind) },
        numberColumn("Games", (row) => row.count, null, { show: (row) => [decimal(row.count), html("small", {}, ` of ${decimal(row.games)}`)] }),
        {
          title: "The first time", class: "prose", value: (row) => row.what,
          show: (row) => [faultText(row), html("div", { class: "actions" },
            held.has(row.game) && html("a", { href: replayLink(row.game) }, "Watch"),
            reproduction(row) && html("code", { class: "command" }, reproduction(row)))],
        },
      ], rows, { first: 12, stacked: true }),
    ],
  };
}
