// The hidden command behind a hand-over. It runs on the session's machine, so no command line crosses a link.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { SESSION_VARIABLE } from '../server/contract.ts';
import { HANDOFF_TARGETS, type HandoffTarget } from '../session/slash-commands.ts';
import type { Environment } from '../system/paths.ts';
import { Refusal } from '../system/refusal.ts';
import { printable } from '../text/printable.ts';
import { type CliCommand, refuseInsideSession, SESSION, withSession } from './client.ts';
import { EXIT_CODES, tell } from './print.ts';

/** How a program exits after Ctrl+C. */
const INTERRUPTED = 130;

export const handoffCommand: CliCommand<{ target: HandoffTarget; session: string }> = {
  command: 'handoff <target> <session>',
  describe: false,
  builder: (yargs) =>
    yargs.positional('target', { choices: HANDOFF_TARGETS, demandOption: true }).positional('session', SESSION),
  handler: async (args) => {
    refuseInsideSession('hand a terminal over');
    if (args.host !== undefined)
      throw new Refusal('This command runs on the session’s own machine, and takes no --host.');
    await withSession(args, async (link, { info: { id, cwd, umask, location } }) => {
      if (!existsSync(cwd)) throw new Refusal(`The folder ${cwd} is gone.`);
      if (umask !== undefined) process.umask(umask);
      if (args.target === 'shell') return runShell(location && existsSync(location.cwd) ? location.cwd : cwd);
      const launch = await link.call('beginHandoff', { session: id, target: args.target });
      const env: Environment = JSON.parse(Buffer.from(launch.env, 'base64').toString());
      // Claude may no more answer prompts from there than from a pane. No session's id, so it outlives the server.
      const claude = start(launch.file, launch.args, cwd, { ...env, [SESSION_VARIABLE]: 'lent' });
      const returned = claude.pid && link.call('awaitHandoff', { session: id, pid: claude.pid }).catch(() => {});
      const [code] = await once(claude, 'exit');
      await returned;
      if (code && code !== INTERRUPTED) process.exitCode = EXIT_CODES.error;
    });
  },
};

async function runShell(cwd: string): Promise<void> {
  tell(`A shell in ${printable(cwd)}. Exit it to go back to Mullion.`);
  await once(start(process.env.SHELL || '/bin/sh', [], cwd, process.env), 'exit');
}

function start(file: string, args: readonly string[], cwd: string, env: Environment): ChildProcess {
  // These keys are meant for the program that has the terminal.
  for (const signal of ['SIGINT', 'SIGQUIT']) process.on(signal, () => {});
  return spawn(file, args, { cwd, env: { ...env, PWD: cwd }, stdio: 'inherit' });
}
