game: memory
deals: 3
grid: {pairs: 2, max_flips: 8}
bots: [{name: a, run: [./player]}, {name: b, run: [./player, fragile]}]
