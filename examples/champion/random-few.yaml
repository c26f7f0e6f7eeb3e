# yaml-language-server: $schema=../../schema/arena.schema.json
# The champion against two bots that play at random: see docs/champion.md.
game: clock
seed: 2718
deals: 600
grid: {cards: [1, 3]}
seatings: rotate
reuse: true
bots:
  - builtin: champion
  - {builtin: random, name: random-1}
  - {builtin: random, name: random-2}
