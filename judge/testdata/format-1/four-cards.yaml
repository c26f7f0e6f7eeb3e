game: four-cards
deals: 1
grid: {cards: 2, goal: [up, same], max_moves: 4}
bots: [{name: a, run: [./player]}, {name: b, run: [./player, fragile]}]
