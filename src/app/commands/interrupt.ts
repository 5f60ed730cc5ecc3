import type { Pane } from '../ui.ts';
import { type Command, inPane, runById } from './command.ts';

const DOUBLE_ESCAPE_MS = 600;

const idleEscapes = new WeakMap<Pane, number>();

export const interruptCommand: Command = {
  id: 'interrupt',
  title: 'Interrupt Claude; workflows carry on',
  group: 'Conversation',
  direct: ['escape', 'ctrl+c'],
  run: (ui, argument, key) => inPane((pane) => interrupt(pane, key))(ui, argument),
};

async function interrupt(pane: Pane, key: string | undefined): Promise<void> {
  const { ui, session } = pane;
  const { state, summary } = session;
  // The state lags by a moment, so an Esc right after Enter is sent on in any case.
  const sent = session.call('interrupt', {});
  const isIdle = !state?.turn && !state?.queue.length && summary.status !== 'waiting';
  const isSecond = Date.now() - (idleEscapes.get(pane) ?? 0) < DOUBLE_ESCAPE_MS;
  idleEscapes.set(pane, isIdle && key === 'escape' && !isSecond ? Date.now() : 0);
  if (isIdle && key === 'escape' && isSecond) runById(ui, 'rewind');
  if (isIdle && key === 'ctrl+c') ui.toast(`${ui.hint('detach')} leaves Mullion, and the sessions carry on.`);
  await sent;
}
