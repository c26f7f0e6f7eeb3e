game: {run: [./referee]}
deals: maps.jsonl
bots: [{path: player, env: {KEEP: [0, 1]}}]
