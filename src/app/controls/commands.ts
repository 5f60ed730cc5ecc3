import { EFFORTS } from '../../session/state.ts';
import { Refusal } from '../../system/refusal.ts';
import { type Command, inPane, runById } from '../commands/command.ts';
import { MODE_NAMES } from '../panes/session/title.ts';
import type { Pane } from '../ui.ts';
import { manageMcp } from './mcp.ts';
import { askSideQuestion } from './side-question.ts';
import { showTasks } from './tasks.ts';

const group = 'Conversation';
const DEFAULT = 'default';

export const controlCommands: readonly Command[] = [
  { id: 'cycle-mode', title: 'Go to the next permission mode', group, direct: ['shift+tab'], run: inPane(cycleMode) },
  { id: 'model', title: 'Change the model', group, direct: ['alt+p'], slash: ['model'], run: inPane(changeModel) },
  { id: 'effort', title: 'Change the effort', group, slash: ['effort'], run: inPane(changeEffort) },
  {
    id: 'side-question',
    title: 'Ask a side question, which stays out of the conversation',
    group,
    slash: ['btw'],
    run: inPane(askSideQuestion),
  },
  { id: 'mcp', title: 'See the MCP servers', group, slash: ['mcp'], run: inPane(manageMcp) },
  {
    id: 'checklist',
    title: 'See the tasks: the checklist and the plan',
    group,
    keys: ['k'],
    direct: ['ctrl+t'],
    slash: ['todos'],
    run: inPane(showTasks),
  },
];

/** A narrow title has no room for the mode, and a change of it must never go unseen. */
async function cycleMode({ ui, session }: Pane): Promise<void> {
  const mode = await session.call('cycleMode', {});
  if (mode) ui.toast(`${session.name}: ${MODE_NAMES[mode]}`);
}

async function changeModel({ ui, session }: Pane, given: string): Promise<void> {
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

async function changeEffort({ ui, session }: Pane, given: string): Promise<void> {
  const levels = [DEFAULT, ...EFFORTS] as const;
  const current = session.summary.info.effort ?? DEFAULT;
  const entries = levels.map((value) => ({ value, label: value, mark: tick(value === current) }));
  const effort = given ? levels.find((level) => level === given) : await ui.pick({ title: 'Effort', entries });
  if (given && !effort) throw new Refusal(`The effort is one of: ${levels.join(', ')}.`);
  if (effort) await session.call('setEffort', { effort: effort === DEFAULT ? null : effort });
}

const tick = (isCurrent: boolean): { text: string } => ({ text: isCurrent ? '✓' : ' ' });

export const backgroundCommand: Command = {
  id: 'background',
  title: 'Move the running command or subagent to the background',
  group: 'Conversation',
  keys: ['B'],
  run: inPane(({ session }) => session.call('moveToBackground', {})),
};

export const addFolderCommand: Command = {
  id: 'add-dir',
  title: 'Let Claude work in another folder too',
  group: 'Conversation',
  slash: ['add-dir'],
  run: inPane(addFolder),
};

async function addFolder({ session }: Pane, folder: string): Promise<void> {
  if (!folder) throw new Refusal('Name the folder, as in /add-dir ../api');
  await session.call('addFolder', { folder });
}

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
