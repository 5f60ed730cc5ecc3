import { execFile } from 'node:child_process';
import type { Environment } from '../../system/paths.ts';

const OPTIONS = ['-oRemoteCommand=none', '-oClearAllForwardings=yes'];
/** An ssh before 8.7 refuses these, and `IgnoreUnknown` would take the place of the user's own. */
const NEWER_OPTIONS = ['-oSessionType=default', '-oStdinNull=no', '-oForkAfterAuthentication=no'];

/** These override the user's ssh config where it would keep a command from running or being heard, or open a port. */
export const commandOptions = (env: Environment): Promise<readonly string[]> =>
  new Promise((resolve) =>
    // ssh checks its options in order, and `-V` then ends it before it reads any config.
    execFile('ssh', [...NEWER_OPTIONS, '-V'], { env }, (error) =>
      resolve(error ? OPTIONS : [...OPTIONS, ...NEWER_OPTIONS]),
    ),
  );
