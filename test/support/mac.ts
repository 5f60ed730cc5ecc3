import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeFiles } from '../../src/demo/sandbox.ts';
import { dial } from '../../src/link/socket.ts';
import { until } from './until.ts';

const SERVER = fileURLToPath(new URL('../../dist/server.js', import.meta.url));

/** Linux's `ps` with a Mac's `-E`, which shows no environment for the system's own programs. */
const PS = `#!/bin/sh
echo "$*" >> "\${0%/*}/ps.log"
[ "$2" = -E ] || exec /bin/ps "$@"
shift 2
/bin/ps axe "$@" | /bin/sed -E 's/^(.{20,60}:[0-9]{2} [0-9]{4} +([^ ]*\\/)?(sh|bash|sleep|tail))( .*)?$/\\1/'
`;

const CAFFEINATE = '#!/bin/sh\necho "$$ $*" >> "$(dirname "$0")/caffeinate.log"\nexec tail --pid="$3" -f /dev/null\n';

/**
 * Has a world on Linux run a Mac's process code, and starts its server. A server that a command starts would not get
 * the variable. Returns the function that lists the calls of a program.
 */
export async function startMacServer(world) {
  const folder = join(world.root, 'mac');
  if (!existsSync(folder)) writeFiles(folder, { ps: PS, caffeinate: CAFFEINATE });
  world.env.MULLION_TEST_MAC = folder;
  const server = world.run(process.execPath, [SERVER, world.state], { detached: true, reject: false });
  await until(async () => world.serverPid() === server.pid && (await isListening(world)));
  return (program) => {
    const log = join(folder, `${program}.log`);
    return existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : [];
  };
}

async function isListening(world) {
  const socket = await dial(world.state);
  socket?.destroy();
  return socket !== undefined;
}
