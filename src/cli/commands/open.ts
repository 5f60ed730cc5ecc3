// `mullion` and `mullion attach`, which open the UI.
import { existsSync, statSync } from 'node:fs';
import type { Arguments } from 'yargs';
import { loadConfig } from '../../config/config.ts';
import { LOCAL_HOST } from '../../link/link.ts';
import { openLink } from '../../link/open.ts';
import { carried } from '../../link/restart.ts';
import { Refusal } from '../../system/refusal.ts';
import type { CliCommand, GlobalArguments } from '../command.ts';
import { refuseInsideSession } from '../command.ts';

type UiTarget = { readonly folder: string } | { readonly sessions: string[] };

export const openCommand: CliCommand<{ folder: string }> = {
  command: '$0 [folder]',
  describe: 'Open the UI, with a session in the folder if it has none',
  builder: (yargs) =>
    yargs
      .positional('folder', { type: 'string', default: '.', describe: 'Where to work' })
      .middleware(checkFolder, true),
  handler: (args) => openUi(args, { folder: args.folder }),
};

/** Refuses a mistyped command, which is parsed as a folder, before yargs can complain of the words after it. */
function checkFolder({ host, folder, _: rest, ...flags }: Arguments<GlobalArguments & { folder: string }>): void {
  if (flags.help || flags.version || flags.getYargsCompletions) return;
  const mayBeFolder = host ? rest.length === 0 : existsSync(folder) && statSync(folder).isDirectory();
  if (!mayBeFolder) throw new Refusal(`"${folder}" is neither a command nor a folder. See mullion --help.`);
}

export const attachCommand: CliCommand<{ sessions: string[] | undefined }> = {
  command: 'attach [sessions..]',
  describe: 'Open the UI with these sessions tiled',
  builder: (yargs) =>
    yargs.positional('sessions', { type: 'string', array: true, describe: 'Names or ids. The first gets the focus' }),
  handler: (args) => openUi(args, { sessions: args.sessions ?? [] }),
};

/** Parses the usual ways to open the UI. They have no options, and start a fifth sooner without yargs. */
export function parseWithoutYargs([command, ...sessions]: readonly string[]): UiTarget | undefined {
  if (command === undefined) return { folder: '.' };
  return command === 'attach' && sessions.every((name) => /^[^-]/.test(name)) ? { sessions } : undefined;
}

export async function openUi({ host = LOCAL_HOST }: GlobalArguments, open: UiTarget): Promise<void> {
  refuseInsideSession('open the UI');
  if (!process.stdin.isTTY || !process.stdout.isTTY)
    throw new Refusal('The UI needs a terminal; over SSH, use ssh -t. For commands that do not, see mullion --help.');
  const { env } = process;
  const config = await loadConfig(env);
  // The server is reached, or started, while the UI loads.
  const local = openLink(LOCAL_HOST, { config, env, persistent: true });
  try {
    const { runApp } = await import('../../app/main.ts');
    const farewell = await runApp({ config, env, local, host, open, carried });
    if (farewell) console.log(farewell);
  } finally {
    local.close();
  }
}
