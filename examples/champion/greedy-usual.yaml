# yaml-language-server: $schema=../../schema/arena.schema.json
# The champion against two greedy bots: see docs/champion.md.
game: clock
seed: 2718
deals: 16
grid: {cards: [10, 20, 50, 100, 1000]}
seatings: rotate
reuse: true
bots:
  - builtin: champion
  - {builtin: greedy, name: greedy-1}
  - {builtin: greedy, name: greedy-2}
