// The commands for runs and tasks.
import { runMark } from '../../components/workflow/styles.ts';
import type { Item } from '../../session/items.ts';
import { Refusal } from '../../system/refusal.ts';
import { oneLine } from '../../text/format.ts';
import type { CommandContext, SessionContext } from '../commands/command.ts';
import { type Command, inSession } from '../commands/command.ts';
import type { ItemRef } from '../model/session.ts';
import type { PickerEntry } from '../overlays/overlays.ts';
import { resume, stop, toggleCard } from './actions.ts';
import { itemRef } from './item-ref.ts';
import { goToNextPill, inFlight, latestRun, pickPill } from './pills.tsx';
import { openRun } from './run-view.tsx';
import { openRuns } from './runs-view.tsx';
import { openTask } from './task-view.tsx';

const group = 'Workflows';

export const workflowCommands: readonly Command[] = [
  { id: 'runs', title: 'List all runs', group, keys: ['r'], slash: ['runs', 'workflows'], run: openRuns },
  { id: 'open-run', title: 'Open the latest run', group, keys: ['R'], run: openLatestRun },
  { id: 'next-pill', title: 'Go to the next run in flight', group, keys: ['g'], run: goToNextPill },
  { id: 'pills', title: 'Pick a run in flight', group, run: pickPill },
  { id: 'collapse-card', title: 'Collapse or expand the latest run', group, run: onRun((_, run) => toggleCard(run)) },
  { id: 'stop-run', title: 'Stop the latest run', group, run: onRun(stop) },
  { id: 'resume-run', title: 'Resume the latest run', group, run: onRun(resume) },
  { id: 'tasks', title: 'Open a subagent or background command', group, slash: ['tasks'], run: inSession(pickTask) },
];

function onRun(act: (ui: CommandContext, ref: ItemRef) => Promise<void>): Command['run'] {
  return inSession(async ({ ui, session }) => {
    const ref = await latestRun(ui, session);
    if (!ref) throw new Refusal(`No workflow has run in ${session.name}.`);
    await act(ui, ref);
  });
}

/** The focused session's, or else any that is in flight, or else the list. */
async function openLatestRun(ui: CommandContext): Promise<void> {
  const ref =
    (ui.focusedSession && (await latestRun(ui, ui.focusedSession))) ?? inFlight(ui.hosts.sessions).refs.at(-1);
  if (ref) openRun(ui, ref);
  else openRuns(ui);
}

async function pickTask({ ui, session }: SessionContext): Promise<void> {
  const entryOf = (item: Item): PickerEntry<ItemRef>[] => {
    if (item.kind !== 'tool' || !item.task) return [];
    const { description, status } = item.task;
    return [{ value: itemRef(session, item), label: oneLine(description), mark: runMark(status), note: status }];
  };
  const entries = session.state?.items.flatMap(entryOf).reverse() ?? [];
  const empty = 'This session has started no subagent or background command lately.';
  const ref = await ui.pick({ title: 'Subagents and background commands', entries, empty });
  if (ref) openTask(ui, ref);
}
