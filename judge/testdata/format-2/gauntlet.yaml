game: clock
deals: 1
seatings: rotate
bots: [{path: player, env: {KEEP: [0, 1]}}]
opponents: [{builtin: random}]
