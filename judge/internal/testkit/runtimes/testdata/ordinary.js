#!/usr/bin/env node
const { execSync, fork } = require("child_process");
const { once } = require("events");
const fs = require("fs");
const net = require("net");
const os = require("os");
const { Worker } = require("worker_threads");

async function main() {
  const folder = fs.mkdtempSync(os.tmpdir() + "/a");
  await fs.promises.copyFile("data.txt", folder + "/copy");
  const server = net.createServer((c) => c.end(execSync(`cat ${folder}/copy`))).listen(folder + "/socket");
  const [text] = await once(net.connect(folder + "/socket"), "data");
  server.close();
  const [sum] = await once(new Worker("require('worker_threads').parentPort.postMessage(2)", { eval: true }), "message");
  const [rss] = await once(fork(__filename, ["child"]), "message");
  await new Promise((done) => setTimeout(done, 1));
  console.log(String(text).trim(), sum, rss > 0);
}

if (process.argv[2]) process.send(process.memoryUsage().rss);
else main();
