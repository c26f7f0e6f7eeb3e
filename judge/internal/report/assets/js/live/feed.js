// A live page: it is sent its data again whenever that changes.

function listen() {
  const status = html("p", { class: "notice", role: "status" }), progress = html("div", { class: "progress" });
  const facts = html("ul", { class: "facts" }), notices = html("div"), title = html("h1", {}, "Connecting…");
  put(document.querySelector(".masthead"), title, facts, progress, notices, status);
  document.querySelector("footer").remove();
  let showTable;

  function draw() {
    document.documentElement.dataset.kind = page.kind;
    put(title, (document.title = page.title));
    put(facts, page.facts.map((fact) => html("li", {}, fact)));
    put(notices, page.notices.map((words) => html("p", { class: "notice" }, words)));
    if (page.kind === "play") return (showTable ??= liveTable(facts))();
    if (page.kind === "run") put(progress);
    // Drawing again would close an open menu. The next data will do.
    if (page.kind === "run" || !document.querySelector(":is(main, .bar) select:focus")?.matches(":hover")) keepingFocus(layOut);
  }

  const events = new EventSource("events");
  const latest = {}; // a new connection repeats it, which must not undo a choice that is half made
  const on = (name, take) => events.addEventListener(name, ({ data }) => data !== latest[name] && take(JSON.parse((latest[name] = data))));
  on("page", (data) => { Object.assign(page, data); draw(); });
  on("progress", ({ played, games }) => page.kind !== "run" && put(progress,
    games > 0 && html("i", { class: "meter", style: { "--used": `${(100 * played) / games}%` } }),
    html("span", {}, games > 0 && `${decimal(played)} of `, count(games || played, "game"), " played. The places may still change.")));
  on("closed", () => {
    events.close();
    document.documentElement.classList.add("closed");
    put(status, page.kind === "run" ? "The judge has stopped. This is the run’s report, which is also in its folder as report.html." : "The judge has stopped.");
  });
  events.onopen = () => put(status);
  events.onerror = () => put(status, "The connection to the judge is lost. Trying again…");
}
