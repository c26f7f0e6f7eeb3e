# yaml-language-server: $schema=../../schema/arena.schema.json
# The champion against another champion and a greedy bot: see docs/champion.md.
game: clock
seed: 2718
deals: 30
grid: {cards: [10, 20, 50, 100, 1000]}
seatings: rotate
reuse: true
bots:
  - {builtin: champion, name: champion-1}
  - {builtin: champion, name: champion-2}
  - builtin: greedy
