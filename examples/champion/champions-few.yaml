# yaml-language-server: $schema=../../schema/arena.schema.json
# The champion against another champion and a greedy bot: see docs/champion.md.
game: clock
seed: 2718
deals: 120
grid: {cards: [1, 3]}
seatings: rotate
reuse: true
bots:
  - {builtin: champion, name: champion-1}
  - {builtin: champion, name: champion-2}
  - builtin: greedy
