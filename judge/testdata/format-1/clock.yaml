game: clock
deals: 2
grid: {cards: 3}
lineups: 2
seatings: rotate
bots: [{name: a, run: [./player]}, {name: b, run: [./player, fragile]}, {name: c, run: [./player]}, {name: d, path: player, env: {LEVEL: "2"}}]
