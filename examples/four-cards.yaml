# yaml-language-server: $schema=../schema/arena.schema.json
# Only 2, 4 and 8 cards can be won. The rules are in docs/four-cards.md.
game: four-cards
deals: 6                # there is no luck: deals differ only in the bots' seeds
grid:
  cards: [3, 4, 8]
  goal: [up, same]
  max_moves: 300        # eight cards need 255
bots:
  - builtin: random
  - builtin: champion
  - {name: py-champion, path: ../sample-bots/python/four-cards/champion.py}
