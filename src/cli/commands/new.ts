// `mullion new`.
import type { InferredOptionTypes } from 'yargs';
import { loadConfig } from '../../config/config.ts';
import { EFFORTS, PERMISSION_MODES } from '../../session/state.ts';
import { logFailure } from '../../system/log.ts';
import { Refusal } from '../../system/refusal.ts';
import { type CliCommand, withLink } from '../command.ts';
import { looksLikeOption } from '../escape-arguments.ts';
import { printResult, printStderr } from '../print.ts';
import { sessionJson } from './ls.ts';
import { readMessage } from './send.ts';

const STRING_OPTION = { type: 'string', requiresArg: true } as const;
const OPTIONS = {
  name: { ...STRING_OPTION, describe: 'Otherwise its first message names it' },
  cwd: { ...STRING_OPTION, describe: "The folder to work in, if not this one or its thread's" },
  model: { ...STRING_OPTION, describe: 'Such as opus or haiku' },
  effort: { ...STRING_OPTION, choices: EFFORTS, describe: 'How hard Claude thinks' },
  'permission-mode': { ...STRING_OPTION, choices: PERMISSION_MODES, describe: 'What Claude may do unasked' },
  worktree: { type: 'boolean', describe: 'Work in a new git worktree and branch' },
  resume: { ...STRING_OPTION, conflicts: 'continue', describe: 'Go on with this Claude Code conversation' },
  continue: { type: 'boolean', describe: "Go on with the folder's latest conversation" },
  fork: { type: 'boolean', describe: 'Go on with a copy of that conversation' },
  under: { ...STRING_OPTION, describe: 'Make it a sub-thread of this thread' },
  trust: { type: 'boolean', describe: 'Trust the folder, which lets its settings and hooks run' },
} as const;

type Arguments = InferredOptionTypes<typeof OPTIONS> & { prompt: string[] | undefined };

/** `claudeArgs` is what followed `--`. It has been parsed as the last words of the prompt. */
export const newCommand = (claudeArgs: readonly string[]): CliCommand<Arguments> => ({
  command: 'new [prompt..]',
  describe: 'Start a session and print its id',
  builder: (yargs) =>
    yargs
      .positional('prompt', { type: 'string', array: true, describe: 'A first message, or - to read it from stdin' })
      .options(OPTIONS)
      .epilogue('What follows -- goes to Claude Code.'),
  handler: async (args) => {
    if (claudeArgs[0] !== undefined && !looksLikeOption(claudeArgs[0]))
      throw new Refusal(`What follows -- goes to Claude Code as options, and "${claudeArgs[0]}" is not one.`);
    const prompt = args.prompt?.slice(0, args.prompt.length - claudeArgs.length) ?? [];
    const message = prompt.length > 0 ? await readMessage(prompt.join(' ')) : undefined;

    const { defaults } = await loadConfig(process.env);
    await withLink(args, async (link) => {
      const { cwd, name, worktree, resume, under } = args;
      const created = await link.call('create', {
        ...{ cwd, name, worktree, resume, under },
        continue: args.continue,
        fork: args.fork,
        model: args.model ?? defaults.model,
        effort: args.effort ?? defaults.effort,
        permissionMode: args.permissionMode ?? defaults.permissionMode,
        args: [...claudeArgs],
        trust: args.trust ? 'grant' : 'require',
      });
      const { id } = created.info;
      try {
        if (message) await link.call('send', { session: id, ...message });
      } catch (error) {
        // A command that fails leaves no session, worktree or branch. Over a lost link this fails too, and nothing is closed.
        const closed = await link
          .call('close', { session: id })
          .catch(logFailure('warn', 'Could not close a session whose first message failed.'));
        for (const note of closed?.notes ?? []) printStderr(note);
        throw error;
      }
      printResult(args, sessionJson(args.json ? await link.call('find', { name: id }) : created), id);
    });
  },
});
