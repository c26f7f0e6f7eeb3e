#!/usr/bin/env node
let live;
for (let round = 0; round < 16; round++) {
  live = [];
  for (let n = 0; n < 40; n++) live.push(new Array(100000).fill(0.5));
}
console.log(live.length);
