import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The server's log without its info lines: warnings, errors, and whatever Node itself printed. */
export const loggedProblems = (state) =>
  readFileSync(join(state, 'server.log'), 'utf8').replace(/^\S+ INFO .*\n/gm, '');
