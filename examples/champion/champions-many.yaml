# yaml-language-server: $schema=../../schema/arena.schema.json
# The champion against another champion and a greedy bot: see docs/champion.md.
game: clock
seed: 2718
deals: 4
grid: {cards: [10000, 100000]}
seatings: rotate
reuse: true
bots:
  - {builtin: champion, name: champion-1}
  - {builtin: champion, name: champion-2}
  - builtin: greedy
