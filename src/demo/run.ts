// `mullion demo` in the user's terminal. The demo itself lives in a background process: see main.ts.
import { Refusal } from '../system/refusal.ts';
import { connectToDemo, type DemoConnection, startDemo } from './client.ts';
import { demoFolder, IDLE_MINUTES, removeDemo } from './folder.ts';
import type { Sandbox } from './sandbox.ts';

type RunProgram = (args: readonly string[]) => Promise<void>;

/** What the UI needs to know of the terminal. Nothing else of the user's environment gets into the demo. */
const TERMINAL_VARIABLES = ['TERM', 'KITTY_WINDOW_ID', 'VTE_VERSION', 'NO_COLOR', 'TMUX', 'VISUAL', 'EDITOR'];

const EXIT_DELAY_MS = 100;

const ENDED = 'The demo has ended.';

const DETACH_HELP = `
The demo stays for ${IDLE_MINUTES} minutes, then removes itself. It has its own commands:
  mullion demo attach    come back to it
  mullion demo ls        list its sessions; any other command works too
  mullion demo end       end it now`;

export async function runDemo(args: readonly string[], runProgram: RunProgram): Promise<void> {
  const folder = demoFolder();
  if (args[0] === 'demo') throw new Refusal('The demo has no demo of its own. Run: mullion demo');
  if (args[0] === 'end') return endDemo(folder);
  if (args.length === 0) return openDemo(folder, runProgram);

  const demo = await connectToDemo(folder);
  if (!demo) throw new Refusal('No demo is running. To start one, run: mullion demo');
  return runInside(folder, demo, args, runProgram);
}

async function openDemo(folder: string, runProgram: RunProgram): Promise<void> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) throw new Refusal('The demo needs a terminal.');
  const running = await connectToDemo(folder);
  if (running) return runInside(folder, running, ['attach'], runProgram);

  console.error('Starting the real Claude Code against a scripted model, in a scratch home…');
  const demo = await startDemo(folder);
  return runInside(folder, demo, ['attach', ...demo.opening], runProgram);
}

async function endDemo(folder: string): Promise<void> {
  const demo = await connectToDemo(folder);
  await demo?.end();
  removeDemo(folder);
  console.error(demo ? `${ENDED} Its files are gone.` : 'No demo is running.');
}

async function runInside(
  folder: string,
  demo: DemoConnection,
  args: readonly string[],
  runProgram: RunProgram,
): Promise<void> {
  enterSandbox(demo.sandbox);
  void demo.over.then(() => leaveEndedDemo(folder));
  if (args[0] === 'attach') process.once('exit', () => console.error(demo.isEnding() ? ENDED : DETACH_HELP));
  await runProgram(args);
}

async function leaveEndedDemo(folder: string): Promise<void> {
  // A demo that was killed has not cleaned up, and by now another may have taken its folder.
  if (!(await connectToDemo(folder))) removeDemo(folder);
  // A UI leaves by itself when its server ends. One that missed that would start a server that nobody ends.
  setTimeout(() => process.exit(), EXIT_DELAY_MS).unref();
}

/**
 * Replaces the process's environment and folder. From here on this process knows only the demo's home, store and model,
 * and so does any session that it wakes.
 */
function enterSandbox({ env, project }: Sandbox): void {
  for (const name of Object.keys(process.env)) if (!TERMINAL_VARIABLES.includes(name)) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(project);
}
