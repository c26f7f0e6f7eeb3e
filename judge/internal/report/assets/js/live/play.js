// A game that is being played: the viewer follows it, and a person may have a seat.

/** Returns the function that shows the page's latest data. */
function liveTable(facts) {
  let game, asked, moving, typing, offered;
  const state = () => page.table, seated = () => state().me !== everyone;
  const view = viewer({ growing: () => !state().over, drawn });
  const controls = html("div"), problem = html("p", { class: "problem", role: "alert" }), question = html("span");
  const field = html("input", { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false", "data-key": "field" });
  const form = html("form", { onsubmit: (event) => { event.preventDefault(); typing = true; send("reply", field.value); } },
    html("label", {}, question, field), html("button", {}, "Send"));
  const intro = html("p", { class: "note intro" });
  const turn = html("div", { class: "turn" }, controls, problem, form);
  view.side.prepend(turn);
  put(document.querySelector("main"), html("section", {}, view.node, intro));
  put(document.querySelector(".masthead").appendChild(html("div", { class: "quit" })), action("Quit", () => send("quit")));

  function action(label, onclick, primary) {
    return html("button", { type: "button", class: primary && "primary", "data-key": label, onclick }, label);
  }

  async function send(what, typed) {
    let wrong;
    try {
      moving = what === "reply";
      wrong = await (await fetch("act", { method: "POST", body: JSON.stringify({ turn: state().turn, do: what, typed }) })).text();
    } catch {
      wrong = "the judge did not answer; try again";
    }
    if (wrong) moving = false;
    if (wrong || what !== "reply") put(problem, wrong && sentence(wrong));
  }

  const reply = (typed) => { typing = false; send("reply", typed); };

  function watch(replay, seat) {
    view.open(replay, seat, 0);
    view.setPlaying(true);
  }

  function afterwards() {
    const { me, offers = [] } = state(), [mine, champions] = page.replays;
    return [
      seated() && html("p", { class: "verdict" }, "You scored ", html("b", {}, exact(mine.seats[me].score)), ".",
        champions && [" From your seat, champion scored ", html("b", {}, exact(champions.seats[me].score)), "."]),
      html("div", { class: "choices" },
        offers.includes("next") && action("Play the next deal", () => send("next"), true),
        action(seated() ? "Replay with everything shown" : "Watch again", () => watch(mine, everyone)),
        offers.includes("champion") && action("What would champion score?", () => send("champion")),
        champions && action("Watch champion’s game", () => watch(champions, me))),
    ];
  }

  // A board that has asked is drawn afresh before it shows another step.
  function drawn(board) {
    const { ask, over } = state(), { seat, step, last } = view.place(), now = step === last;
    if (asked === board) return view.open(page.replays[0], seat, step);
    const hadField = !form.hidden;
    form.hidden = !(ask && now);
    turn.classList.toggle("yours", !form.hidden);
    offered ||= over && now;
    if (ask && now) {
      asked = board;
      put(controls, html("h4", {}, "Your turn"), board.ask(ask.request, reply));
      if (!hadField && typing) field.focus({ preventScroll: true });
      else if (!hadField && document.activeElement === document.body) controls.querySelector("button")?.focus({ preventScroll: true });
    } else if (offered) keepingFocus(() => put(controls, afterwards()));
    else keepingFocus(() => put(controls, seated() && html("p", { class: "waiting" },
      now ? "Waiting for the bots…" : action("Skip to the latest move", () => view.open(page.replays[0], seat, Infinity)))));
  }

  let lastTurn;
  return () => keepingFocus(() => {
    const { me, turn: number, ask, error } = state(), [replay] = page.replays;
    put(facts, html("li", {}, seated() ? `You are in seat ${me}` : "Live"));
    put(intro, seated() && state().intro);
    if (number !== lastTurn || error) put(problem, error ?? ask?.mistake);
    if (number !== lastTurn && !ask?.mistake) field.value = "";
    put(question, ask && (replay.angles[0].view ? `Or type: ${ask.question[0].toLowerCase()}${ask.question.slice(1)}` : ask.question));
    lastTurn = number;
    if (game !== replay.id) {
      [game, offered, moving] = [replay.id, false, false];
      view.open(replay, me, seated() ? Infinity : 0); // a person who comes back finds the game as it stands
      if (!offered) view.setPlaying(true);
      return;
    }
    const { game: shown, seat, step, last } = view.place();
    view.open(page.replays.findLast((r) => r.id === shown), seat, step);
    if (!moving || view.place().last === last) return;
    // One's own move shows at once, and the others' follow at the viewer's pace.
    moving = false;
    view.open(replay, seat, replay.angles[0].view ? last + 1 : Infinity);
    if (!offered) view.setPlaying(true);
  });
}
