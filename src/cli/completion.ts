// Shell completion for bash and zsh.
import type { Arguments } from 'yargs';
import { DEFAULT_CONFIG, loadConfig } from '../config/config.ts';
import { LOCAL_HOST } from '../link/link.ts';
import { openLink } from '../link/open.ts';
import { logFailure } from '../system/log.ts';

const TAKES_ONE_SESSION = ['send', 'answer', 'thread', 'show', 'stop', 'close'];
const TAKES_SESSIONS = ['attach', 'wait', 'continue'];
const SESSION_OPTIONS = ['--under', '--add', '--remove'];
/** The names that may be offered. The shell expands what it is offered, and a name can come from anyone's text. */
const SAFE_FOR_A_SHELL = /^[\p{L}\p{N}_.@+-]+$/u;

type Offer = (completions: string[]) => void;
type Defaults = (receive: (error: Error | null, completions: string[] | undefined) => void) => void;

/** Offers sessions and hosts where they belong, and leaves commands and options to yargs. */
export function complete(current: string, args: Arguments, defaults: Defaults, offer: Offer): void {
  const previous = process.argv.at(-2) ?? '';
  if (previous === '--host') offerFrom(hostNames(), offer);
  else if (current.startsWith('-') || !wantsSession(args._.map(String).slice(1), previous))
    defaults((_, words = []) => offer(words.filter((word) => !word.startsWith('$0'))));
  // A key press is no reason to log in anywhere.
  else if (args.host) offer([]);
  else offerFrom(sessionNames(), offer);
}

function wantsSession([command = '', ...operands]: readonly string[], previous: string): boolean {
  if (SESSION_OPTIONS.includes(previous)) return true;
  return TAKES_SESSIONS.includes(command)
    ? operands.length > 0
    : TAKES_ONE_SESSION.includes(command) && operands.length === 1;
}

function offerFrom(names: Promise<string[]>, offer: Offer): void {
  names.catch(logFailure('debug', 'Could not list the completions.')).then((found = []) => offer(found));
}

async function hostNames(): Promise<string[]> {
  return (await loadConfig(process.env)).hosts.map(({ host }) => host);
}

async function sessionNames(): Promise<string[]> {
  const link = openLink(LOCAL_HOST, { config: DEFAULT_CONFIG, env: process.env, persistent: false, start: false });
  const sessions = await link.call('list', {}).finally(() => link.close());
  return sessions.map(({ info }) => (SAFE_FOR_A_SHELL.test(info.name) ? info.name : info.id));
}
