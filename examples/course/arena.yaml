# yaml-language-server: $schema=../../schema/arena.schema.json
# The 2023 Clock tournament of Columbia's COMS 4444: every ordered triple of teams, on three deals
# at each card count. docs/course.md says how to run it, and credits the game and the simulator.
game: clock
deals: 3                  # or the path of a file with the course's own deals
grid:
  cards: [1, 3, 10, 15, 20, 50, 100, 1000, 10000, 100000]
bots:
  - {path: players/, adapter: course}   # copy the teams' files here, unchanged
  - builtin: random                     # these two fill the seats until then
  - builtin: greedy
lineups: all
seatings: all
limits: {move: 2s, bank: 60s}           # the strongest team takes just over 1s a move
python: python3                         # it must have numpy
