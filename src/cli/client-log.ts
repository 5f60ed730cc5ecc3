// Where the UI and the commands log: `client.log` in the state folder. A line on the terminal would spoil a frame,
// or a script's input.
import { fchmodSync, fstatSync, ftruncateSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_LOG_BYTES } from '../link/start-server.ts';
import { type Environment, pathsFor } from '../system/paths.ts';
import { withoutSecrets } from '../system/secrets.ts';
import { printable } from '../text/printable.ts';

const CLIENT_LOG_NAME = 'client.log';

/** The output for `setLogOutput`. Most commands log nothing, so the file is opened by the first line. */
export function clientLogOutput(env: Environment): (line: string) => void {
  let descriptor: number | undefined;
  return (line) => {
    try {
      descriptor ??= openLog(pathsFor(env).state);
      if (fstatSync(descriptor).size > MAX_LOG_BYTES) ftruncateSync(descriptor);
      writeSync(descriptor, printable(withoutSecrets(line, env)));
    } catch {
      // There is nowhere else to report that the log can't be written.
    }
  };
}

/** Opened for appending, since all of a machine's clients share the file. */
function openLog(state: string): number {
  mkdirSync(state, { recursive: true, mode: 0o700 });
  const descriptor = openSync(join(state, CLIENT_LOG_NAME), 'a', 0o600);
  fchmodSync(descriptor, 0o600);
  return descriptor;
}
