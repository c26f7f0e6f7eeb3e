# yaml-language-server: $schema=../../schema/arena.schema.json
# The champion against two bots that play at random: see docs/champion.md.
game: clock
seed: 2718
deals: 100
grid: {cards: [10, 20, 50, 100, 1000]}
seatings: rotate
reuse: true
bots:
  - builtin: champion
  - {builtin: random, name: random-1}
  - {builtin: random, name: random-2}
