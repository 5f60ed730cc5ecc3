import { runMark } from '../../components/workflow/styles.ts';
import type { Item } from '../../session/items.ts';
import { Refusal } from '../../system/refusal.ts';
import { oneLine } from '../../text/format.ts';
import { type Command, inPane } from '../commands/command.ts';
import type { Pane, PickerEntry, Ui } from '../ui.ts';
import { resume, stop, toggleCard } from './actions.ts';
import { type ItemRef, itemRef } from './item-ref.ts';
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
  { id: 'tasks', title: 'Open a subagent or background command', group, slash: ['tasks'], run: inPane(pickTask) },
];

function onRun(act: (ui: Ui, ref: ItemRef) => Promise<void>): Command['run'] {
  return inPane(async (pane) => {
    const ref = await latestRun(pane.ui, pane.session);
    if (!ref) throw new Refusal(`No workflow has run in ${pane.session.name}.`);
    await act(pane.ui, ref);
  });
}

/** The focused session's, or else any that is in flight, or else the list. */
async function openLatestRun(ui: Ui): Promise<void> {
  const ref = (ui.focused && (await latestRun(ui, ui.focused.session))) ?? inFlight(ui.hosts.sessions).refs.at(-1);
  if (ref) openRun(ui, ref);
  else openRuns(ui);
}

async function pickTask({ ui, session }: Pane): Promise<void> {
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
