// Commands that control a session's Claude Code: interrupt, the permission mode, the model and the effort.
import { EFFORTS } from '../../session/state.ts';
import { Refusal } from '../../system/refusal.ts';
import type { SessionContext } from '../commands/command.ts';
import { type Command, inSession } from '../commands/command.ts';
import { MODE_NAMES } from '../panes/session/session-pane.ts';
import { showChecklist } from './checklist.ts';
import { manageMcp } from './mcp.ts';

const group = 'Conversation';
const DEFAULT = 'default';
const DOUBLE_ESCAPE_MS = 600;

export const controlCommands: readonly Command[] = [
  {
    id: 'interrupt',
    title: 'Interrupt Claude; workflows carry on',
    group,
    direct: ['escape', 'ctrl+c'],
    run: inSession(interrupt),
  },
  {
    id: 'background',
    title: 'Move the running command or subagent to the background',
    group,
    keys: ['B'],
    run: inSession(({ session }) => session.call('moveToBackground', {})),
  },
  {
    id: 'cycle-mode',
    title: 'Go to the next permission mode',
    group,
    direct: ['shift+tab'],
    run: inSession(cycleMode),
  },
  { id: 'model', title: 'Change the model', group, direct: ['alt+p'], slash: ['model'], run: inSession(changeModel) },
  { id: 'effort', title: 'Change the effort', group, slash: ['effort'], run: inSession(changeEffort) },
  {
    id: 'side-question',
    title: 'Ask a side question, which stays out of the conversation',
    group,
    slash: ['btw'],
    run: inSession(({ pane }, question) => pane.sideQuestions.ask(question)),
  },
  { id: 'mcp', title: 'See the MCP servers', group, slash: ['mcp'], run: inSession(manageMcp) },
  {
    id: 'checklist',
    title: 'See the tasks: the checklist and the plan',
    group,
    keys: ['k'],
    direct: ['ctrl+t'],
    slash: ['todos'],
    run: inSession(showChecklist),
  },
  {
    id: 'add-dir',
    title: 'Let Claude work in another folder too',
    group,
    slash: ['add-dir'],
    run: inSession(addFolder),
  },
];

/** A narrow title has no room for the mode, and a change of it must never go unseen. */
async function cycleMode({ ui, session }: SessionContext): Promise<void> {
  const mode = await session.call('cycleMode', {});
  if (mode) ui.toast(`${session.name}: ${MODE_NAMES[mode]}`);
}

async function changeModel({ ui, session }: SessionContext, given: string): Promise<void> {
  const current = session.summary.info.model ?? DEFAULT;
  const pick = async (): Promise<string | undefined> => {
    const models = await session.call('models', {});
    const entries = models.map(({ value, name, description }) => ({
      value,
      label: name,
      note: description,
      mark: tick(value === current),
    }));
    return ui.pick({ title: 'Model', entries });
  };
  const model = given || (await pick());
  if (model) await session.call('setModel', { model: model === DEFAULT ? null : model });
}

async function changeEffort({ ui, session }: SessionContext, given: string): Promise<void> {
  const levels = [DEFAULT, ...EFFORTS] as const;
  const current = session.summary.info.effort ?? DEFAULT;
  const entries = levels.map((value) => ({ value, label: value, mark: tick(value === current) }));
  const effort = given ? levels.find((level) => level === given) : await ui.pick({ title: 'Effort', entries });
  if (given && !effort) throw new Refusal(`The effort is one of: ${levels.join(', ')}.`);
  if (effort) await session.call('setEffort', { effort: effort === DEFAULT ? null : effort });
}

const tick = (isCurrent: boolean): { text: string } => ({ text: isCurrent ? '✓' : ' ' });

async function addFolder({ session }: SessionContext, folder: string): Promise<void> {
  if (!folder) throw new Refusal('Name the folder, as in /add-dir ../api');
  await session.call('addFolder', { folder });
}

async function interrupt({ ui, session, pane }: SessionContext, _argument: string, key?: string): Promise<void> {
  const { state, summary } = session;
  // The state lags by a moment, so an Esc right after Enter is sent on in any case.
  // With what was seen, an Esc that a slow link held back can't stop a later turn.
  const sent = session.call('interrupt', { seen: { finishedAt: summary.finishedAt } });
  const isIdle = !state?.turn && !state?.queue.length && summary.status !== 'waiting';
  const isSecond = Date.now() - pane.idleEscapeAt < DOUBLE_ESCAPE_MS;
  pane.idleEscapeAt = isIdle && key === 'escape' && !isSecond ? Date.now() : 0;
  if (isIdle && key === 'escape' && isSecond) ui.attempt(ui.runCommand('rewind'));
  if (isIdle && key === 'ctrl+c') ui.toast(`${ui.hint('detach')} leaves Mullion, and the sessions carry on.`);
  await sent;
}
