game: clock
deals: deals.jsonl
seatings: rotate
bots: [{name: a, run: [./player]}, {name: b, run: [./player, fragile]}, {name: c, run: [./player]}]
