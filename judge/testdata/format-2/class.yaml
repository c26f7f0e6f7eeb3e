game: clock
title: Week 1
deals: 2
seatings: rotate
reuse: across-deals
bots: [bots/, {builtin: greedy}, {name: late, path: player, guest: true}]
