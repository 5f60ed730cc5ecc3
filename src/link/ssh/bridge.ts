// The far end of an SSH link: `mullion bridge` joins its standard streams to the server on its own machine.
import type { Environment } from '../../system/paths.ts';
import { NeedsUser } from '../channel.ts';
import { connectLocally } from '../local.ts';
import { openSocket } from '../socket.ts';

/** Whatever comes before this line is a banner or a shell's start-up files. These three hold in every protocol. */
export const READY_MARKER = '\nmullion-bridge-ready\n';
/** Written to stderr while bytes arrive, because the server can't answer a ping that is stuck behind a large upload. */
export const PULSE = '\0';
export const NO_SERVER_EXIT_CODE = 69;

const PULSE_MS = 500;

export async function runBridge(env: Environment, start: boolean): Promise<void> {
  if (start) await replaceOutdatedServer(env);
  const socket = await openSocket(env, start);
  const closed = new Promise((resolve) => socket.once('close', resolve));
  for (const stream of [socket, process.stdin, process.stdout, process.stderr])
    stream.on('error', () => socket.destroy());

  process.stdout.write(READY_MARKER);
  socket.pipe(process.stdout);
  process.stdin.pipe(socket);
  pulseOnInput();
  await closed;
  process.stdin.destroy();
}

/** Only this machine's own Mullion can tell that its server is out of date. Connecting does the rest. */
async function replaceOutdatedServer(env: Environment): Promise<void> {
  try {
    (await connectLocally(env, true)).connection.close();
  } catch (error) {
    if (error instanceof NeedsUser) throw error;
  }
}

function pulseOnInput(): void {
  let last = 0;
  process.stdin.on('data', () => {
    if (performance.now() - last < PULSE_MS) return;
    last = performance.now();
    process.stderr.write(PULSE);
  });
}
