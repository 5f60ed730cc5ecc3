#!/usr/bin/env node
// CommonJS, since starting Node's loader for ES modules would add a tenth to every command. An old Node must parse it.
const needed = Number(require('../package.json').engines.node.replace('>=', ''));

if (Number.parseInt(process.versions.node, 10) >= needed) {
  require('../dist/launch.cjs');
} else {
  console.error(`mullion: Node.js ${needed} or later is needed, and ${process.execPath} is ${process.versions.node}.`);
  process.exitCode = 1;
}
