// The client's side of a handoff to Claude Code's own UI, or to a shell.
import { randomUUID } from 'node:crypto';
import { CLI_BUNDLE } from '../../bundles.ts';
import type { Config } from '../../config/config.ts';
import { LOCAL_HOST } from '../../link/link.ts';
import { commandOptions } from '../../link/ssh/process.ts';
import { type HandoffTarget, OWN_UI_COMMANDS } from '../../session/slash-commands.ts';
import { hasWorkToLose } from '../../session/summary.ts';
import { Refusal } from '../../system/refusal.ts';
import type { SessionContext } from '../commands/command.ts';
import { confirm } from '../overlays/dialogs.ts';

const WAIT_FOR_ENTER = 'printf "\\nPress Enter to go back to Mullion. "; read -r line';

/** Gives the terminal to Claude Code's own UI or to a shell, on the session's machine. */
export async function handOff({ ui, session }: SessionContext, target: HandoffTarget): Promise<void> {
  const [file, ...args] = await handoffCommandLine(session.link.host, session.id, target, ui.config);
  if (target !== 'shell') await session.call('confirmEnvironment', {});
  // That may have waited for an answer, and the user may be typing elsewhere by now.
  if (ui.focusedSession !== session) return;
  const endsWork = target !== 'shell' && (!session.state || hasWorkToLose(session.state));
  if (
    endsWork &&
    !(await confirm(
      ui,
      `Stop what ${session.name} is doing?`,
      'Stop it and go on',
      'Its Claude Code has to end first.',
    ))
  )
    return;
  if (
    target === 'logout' &&
    !(await confirm(
      ui,
      'Sign out of Claude Code?',
      'Sign out',
      'Every session with the same Claude Code profile is signed out.',
    ))
  )
    return;
  const { execa } = await import('execa');
  await ui.handOff(async () => {
    const { failed } = await execa(file, args, { stdio: 'inherit', reject: false });
    // What went wrong is on the screen that Mullion is about to cover.
    if (failed) await execa('sh', ['-c', WAIT_FOR_ENTER], { stdio: 'inherit', reject: false });
  });
}

export async function showResumeCommand({ ui, session }: SessionContext): Promise<void> {
  const command = await session.call('resumeCommand', {});
  const answer = await ui.choose({
    title: `To open this conversation in claude, run this${session.link.host ? ` on ${session.link.host}` : ''}`,
    details: [{ kind: 'text', text: command }],
    choices: [
      { key: 'c', head: 'Copy it' },
      { key: 'n', head: 'Close' },
    ],
  });
  if (answer?.keys[0] === 'c') ui.copy(command);
}

export async function offerOwnUi(context: SessionContext, name: string | undefined, argument: string): Promise<void> {
  const { ui, session } = context;
  // `/config key=value` needs no UI.
  if (name === 'config' && argument) {
    // A message waits for a link that is down, and this one would wait unseen.
    if (session.link.status.state !== 'up') throw new Refusal('The link is down, so nothing was changed.');
    return session.call('send', { id: randomUUID(), text: `/config ${argument}` });
  }
  const entries = OWN_UI_COMMANDS.map((value) => ({ value, label: `/${value}` }));
  const typed = OWN_UI_COMMANDS.find((each) => each === name);
  const command = typed ?? (await ui.pick({ title: 'Run in Claude Code’s own UI', entries }));
  if (command && (!typed || (await wantsOwnUi(context, command)))) await handOff(context, command);
}

async function wantsOwnUi({ ui }: SessionContext, command: string): Promise<boolean> {
  const answer = await ui.choose({
    title: `Only Claude Code’s own UI has /${command}`,
    choices: [
      { key: 'e', head: 'Open this conversation there', tail: '/exit brings it back' },
      { key: 'n', head: 'Cancel' },
    ],
  });
  return answer?.keys[0] === 'e';
}

/** The id is the one word here that a server supplies, and over ssh a shell reads it. */
const SESSION_ID = /^[a-z][a-z\d]*$/;

/** What the client runs for a handoff: `mullion handoff` on the session's machine. */
export async function handoffCommandLine(
  host: string,
  id: string,
  target: HandoffTarget,
  { hosts }: Pick<Config, 'hosts'>,
): Promise<[string, ...string[]]> {
  if (!SESSION_ID.test(id)) throw new Refusal('The server gave this session an id that Mullion never makes.');
  if (host === LOCAL_HOST) return [process.execPath, CLI_BUNDLE, 'handoff', target, id];
  const mullion = hosts.find((entry) => entry.host === host)?.command ?? 'mullion';
  return ['ssh', '-t', ...(await commandOptions(process.env)), '--', host, `${mullion} handoff ${target} ${id}`];
}
