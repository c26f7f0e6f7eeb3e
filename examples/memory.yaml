# yaml-language-server: $schema=../schema/arena.schema.json
# Memory's sample bots, on a small pack and on the full one. The rules are in docs/memory.md.
game: memory
deals: 20
grid:
  pairs: [5, 25]
bots:
  - builtin: random
  - builtin: all-pairs
  - builtin: two-rounds
  - builtin: champion
  - {name: py-champion, path: ../sample-bots/python/memory/champion.py}
