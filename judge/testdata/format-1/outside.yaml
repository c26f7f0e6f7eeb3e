game: {run: [./referee]}
deals: 2
bots: [{name: a, run: [./player]}, {name: b, run: [./player, fragile]}]
