# yaml-language-server: $schema=../../schema/arena.schema.json
# The champion against two greedy bots: see docs/champion.md.
game: clock
seed: 2718
deals: 120
grid: {cards: [1, 3]}
seatings: rotate
reuse: true
bots:
  - builtin: champion
  - {builtin: greedy, name: greedy-1}
  - {builtin: greedy, name: greedy-2}
