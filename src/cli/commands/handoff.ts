// `mullion handoff`: the hidden command that runs Claude Code's own UI, or a shell, on the terminal. It runs on the
// session's machine, so no command line crosses a link.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { SESSION_VARIABLE } from '../../server/contract.ts';
import { HANDOFF_TARGETS, type HandoffTarget } from '../../session/slash-commands.ts';
import { logFailure } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import { printable } from '../../text/printable.ts';
import { type CliCommand, refuseInsideSession, SESSION, withWaitingLink } from '../command.ts';
import { EXIT_CODES, printStderr } from '../print.ts';

/** The exit code after Ctrl+C. */
const SIGINT_EXIT_CODE = 130;

export const handoffCommand: CliCommand<{ target: HandoffTarget; session: string }> = {
  command: 'handoff <target> <session>',
  describe: false,
  builder: (yargs) =>
    yargs.positional('target', { choices: HANDOFF_TARGETS, demandOption: true }).positional('session', SESSION),
  handler: async (args) => {
    refuseInsideSession('hand a terminal over');
    if (args.host !== undefined)
      throw new Refusal('This command runs on the session’s own machine, and takes no --host.');
    await withWaitingLink(args, async (link, lost) => {
      const { id, cwd, umask, location } = (await Promise.race([link.call('find', { name: args.session }), lost])).info;
      if (!existsSync(cwd)) throw new Refusal(`The folder ${cwd} is gone.`);
      if (umask !== undefined) process.umask(umask);
      if (args.target === 'shell') return runShell(location && existsSync(location.cwd) ? location.cwd : cwd);
      const launch = await link.call('beginHandoff', { session: id, target: args.target });
      const env: Environment = JSON.parse(Buffer.from(launch.env, 'base64').toString());
      // The variable keeps Claude from answering prompts, as in a pane. It is no session's id, so that the process
      // outlives the server.
      const claude = spawnOnTerminal(launch.file, launch.args, cwd, { ...env, [SESSION_VARIABLE]: 'handoff' });
      const handoffEnded =
        claude.pid &&
        Promise.race([link.call('awaitHandoff', { session: id, pid: claude.pid, target: args.target }), lost]).catch(
          logFailure('warn', 'Could not wait for the end of a handoff.'),
        );
      const [code] = await once(claude, 'exit');
      await handoffEnded;
      if (code && code !== SIGINT_EXIT_CODE) process.exitCode = EXIT_CODES.error;
    });
  },
};

async function runShell(cwd: string): Promise<void> {
  printStderr(`A shell in ${printable(cwd)}. Exit it to go back to Mullion.`);
  await once(spawnOnTerminal(process.env.SHELL || '/bin/sh', [], cwd, process.env), 'exit');
}

function spawnOnTerminal(file: string, args: readonly string[], cwd: string, env: Environment): ChildProcess {
  // These keys are meant for the program that has the terminal.
  for (const signal of ['SIGINT', 'SIGQUIT']) process.on(signal, () => {});
  return spawn(file, args, { cwd, env: { ...env, PWD: cwd }, stdio: 'inherit' });
}
