# yaml-language-server: $schema=schema/arena.schema.json
#
# A small Clock tournament: go run ./judge run arena.yaml
# docs/arena-file.md describes every key. Paths are relative to this file.

game: clock

# The seed decides every deal. For a graded run, use a long secret phrase.
seed: 1

# Deals in each cell of the grid. More deals make narrower intervals.
deals: 10

# Each combination of the game's parameters is a cell, with its own standings.
grid:
  cards: [3, 10, 50]

bots:
  - bots/ # every bot that is dropped into this folder

  - name: go-greedy
    build: [go, build, -o, bin/go-greedy, ./sample-bots/go/greedy]
    run: [bin/go-greedy]
  - name: go-random
    build: [go, build, -o, bin/go-random, ./sample-bots/go/random]
    run: [bin/go-random]
  - name: py-greedy
    path: sample-bots/python/greedy.py
  - name: py-random
    path: sample-bots/python/random_bot.py

  # - builtin: champion # the bot to beat

# Every three bots play every deal: in each order (all, 6 games), or with each
# bot once in each seat (rotate, 3 games).
seatings: rotate

# For a large class, set how many balanced lineups play each deal.
lineups: all

# Time over the move limit comes out of the seat's bank for that game.
limits: {startup: 10s, move: 1s, bank: 10s, memory: 1GiB}

# auto uses the strongest protection there is; required refuses to run without all of it.
sandbox: auto
