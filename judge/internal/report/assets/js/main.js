// Lays out the sections that this kind of page has. A section is
// {id, label, title, content}, or false if it has nothing to say.

const sections = {
  run: [standingsSection, trendSection, headToHeadSection, seatsSection, faultsSection, timeSection, replaysSection],
  team: [teamSection, faultsSection, timeSection, replaysSection],
  charts: (page.sections ?? []).map((section, i) => () => chartsSection(section, `section-${i + 1}`)),
  game: [() => ({ id: "replays", content: viewer(page.replays) })],
}[page.kind].map((section) => section()).filter(Boolean);

put(document.querySelector("nav div"), sections.length > 1 && sections.map(({ id, label }) => html("a", { href: `#${id}` }, label)));
put(document.querySelector("main"), sections.map(({ id, label, title = label, content }) =>
  html("section", { id }, title && html("h2", {}, title), content)));
