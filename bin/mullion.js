#!/usr/bin/env node
// CommonJS, since starting Node's loader for ES modules would add a tenth to every command.
require('../dist/launch.cjs');
