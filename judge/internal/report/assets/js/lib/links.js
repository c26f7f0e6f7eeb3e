// A viewer whose place is in the address, and in the browser's history.

function replayLink(game, step = 0, seat = everyone) {
  return `#game=${game}` + (step ? `&move=${step}` : "") + (seat === everyone ? "" : `&seat=${seat}`);
}

function linkedViewer(replays) {
  let addressing;
  const link = html("a", { class: "permalink" }, "Link", html("span", { class: "keys" }, " to this move"));
  const missing = html("p", { class: "notice", role: "status" });
  const view = viewer({
    link,
    drawn() {
      const { game, step, seat } = view.place();
      link.href = replayLink(game, step, seat);
    },
    // Browsers ration changes of address, and a scrubber makes many.
    moved() {
      clearTimeout(addressing);
      addressing = setTimeout(remember, 150, link.href);
    },
  });

  function remember(address) {
    clearTimeout(addressing);
    addressing = null;
    history.replaceState(view.place(), "", address);
  }

  function go({ game, seat, step }) {
    clearTimeout(addressing);
    const found = replays.find((r) => r.id.startsWith(game));
    put(missing, !found && `This page does not hold game ${game}.`);
    if (found) view.open(found, seat, step);
    view.setPlaying(false);
    return found;
  }

  function follow() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    if (!wanted.get("game")) return;
    const found = go({ game: wanted.get("game"), seat: parseInt(wanted.get("seat")), step: parseInt(wanted.get("move")) || 0 });
    (found ? view.node : missing).scrollIntoView();
  }

  // Back and Forward return to the place that was left; a new address has none.
  addEventListener("hashchange", () => history.state || follow());
  addEventListener("popstate", () => history.state && go(history.state));
  addEventListener("click", (event) => {
    const hash = event.target.closest?.("a")?.hash;
    if (!hash) return;
    remember(addressing ? link.href : location.href);
    if (hash !== location.hash || !hash.startsWith("#game=")) return;
    event.preventDefault();
    follow();
  });
  go({ game: replays[0].id, seat: everyone, step: 0 });
  queueMicrotask(() => (history.state ? go(history.state) : follow())); // once it is on the page
  return [missing, view.node];
}
