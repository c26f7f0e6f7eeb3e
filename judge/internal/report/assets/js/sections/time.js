// The most that each bot used of each limit.

const nearLimit = 0.8;

function limitColumn(title, key, format) {
  const limit = page.limits[key];
  return numberColumn([title, html("small", { class: "below" }, `limit ${format(limit)}`)], (row) => row.most[key], (used) => {
    const share = limit ? used / limit : 0;
    return html("div", { class: share >= nearLimit && "near" }, share >= nearLimit && "▲ ", format(used),
      html("i", { class: "meter", style: { "--used": `${100 * Math.min(share, 1)}%` } }));
  }, { key });
}

function timeSection() {
  const rows = page.bots.filter((bot) => bot.games > 0);
  return rows.length > 0 && {
    id: "time", label: "Time", title: "Time and memory",
    content: [
      note(`The most that ${page.kind === "run" ? "each" : "the"} bot used in any game; ▲ is ${percent(nearLimit)} of a limit or more. Slow replies draw on the bank.`),
      table("time and memory", [
        page.kind === "run" && botColumn,
        limitColumn("Slowest reply", "move", duration), limitColumn("Bank used", "bank", duration),
        limitColumn("Start-up", "startup", duration), limitColumn("Memory", "memory", bytes),
        numberColumn("Mean reply", (row) => row.meanReply, duration), numberColumn("CPU a game", (row) => row.meanCPU, duration),
      ], rows, { first: 15 }),
    ],
  };
}
