game: {run: [./referee, seats]}
deals: 1
grid: {seats: [2, 4]}
copies: fill
seatings: 2
bots: [{path: player, env: {KEEP: [0, 1]}}]
