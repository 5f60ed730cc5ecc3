import { randomUUID } from 'node:crypto';
import { type Errand, OWN_UI_COMMANDS } from '../../session/errands.ts';
import { hasWorkToLose } from '../../session/summary.ts';
import { Refusal } from '../../system/refusal.ts';
import { confirm } from '../overlays/dialogs.ts';
import type { Pane } from '../ui.ts';
import { enterCommandLine } from './enter.ts';

const WAIT_FOR_ENTER = 'printf "\\nPress Enter to go back to Mullion. "; read -r line';

/** Lends the terminal to Claude Code's own UI or to a shell, on the session's machine. */
export async function handOver({ ui, session }: Pane, errand: Errand): Promise<void> {
  const [file, ...args] = await enterCommandLine(session.link.host, session.id, errand, ui.config);
  if (errand !== 'shell') await session.call('confirmEnvironment', {});
  // That may have waited for an answer, and the user may be typing elsewhere by now.
  if (ui.focused?.session !== session) return;
  const endsWork = errand !== 'shell' && (!session.state || hasWorkToLose(session.state));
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
    errand === 'logout' &&
    !(await confirm(
      ui,
      'Sign out of Claude Code?',
      'Sign out',
      'Every session with the same Claude Code profile is signed out.',
    ))
  )
    return;
  const { execa } = await import('execa');
  await ui.handOver(async () => {
    const { failed } = await execa(file, args, { stdio: 'inherit', reject: false });
    // What went wrong is on the screen that Mullion is about to cover.
    if (failed) await execa('sh', ['-c', WAIT_FOR_ENTER], { stdio: 'inherit', reject: false });
  });
}

export async function showResumeCommand({ ui, session }: Pane): Promise<void> {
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

export async function offerOwnUi(pane: Pane, name: string | undefined, argument: string): Promise<void> {
  const { ui, session } = pane;
  // `/config key=value` needs no UI.
  if (name === 'config' && argument) {
    // A message waits for a link that is down, and this one would wait unseen.
    if (session.link.status.state !== 'up') throw new Refusal('The link is down, so nothing was changed.');
    return session.call('send', { id: randomUUID(), text: `/config ${argument}` });
  }
  const entries = OWN_UI_COMMANDS.map((value) => ({ value, label: `/${value}` }));
  const typed = OWN_UI_COMMANDS.find((each) => each === name);
  const command = typed ?? (await ui.pick({ title: 'Run in Claude Code’s own UI', entries }));
  if (command && (!typed || (await wantsOwnUi(pane, command)))) await handOver(pane, command);
}

async function wantsOwnUi({ ui }: Pane, command: string): Promise<boolean> {
  const answer = await ui.choose({
    title: `Only Claude Code’s own UI has /${command}`,
    choices: [
      { key: 'e', head: 'Open this conversation there', tail: '/exit brings it back' },
      { key: 'n', head: 'Cancel' },
    ],
  });
  return answer?.keys[0] === 'e';
}
