// What the user can do to a run or a task: stop it, resume it, or collapse its card.
import { Refusal } from '../../system/refusal.ts';
import { oneLine, plural } from '../../text/format.ts';
import { canResume, hasEnded, wasResumed } from '../../workflow/run.ts';
import type { Run } from '../../workflow/types.ts';
import type { ItemRef } from '../model/session.ts';
import { confirm } from '../overlays/dialogs.ts';
import type { Dialogs, Navigation } from '../ui.ts';
import { itemAt, paramsOf } from './item-ref.ts';

/** Stops a run, a subagent or a background command, once the user has said yes. */
export async function stop(ui: Dialogs, ref: ItemRef): Promise<void> {
  const { run, task } = itemAt(ref) ?? {};
  const target = run ? { name: run.name, status: run.status } : task && { name: task.description, status: task.status };
  if (!target) return;
  if (hasEnded(target.status)) throw new Refusal(`${oneLine(target.name)} has already ended.`);
  const cost = run && `${plural(run.counts.running, 'running agent')} will be cut off. A resume reuses finished work.`;
  if (await confirm(ui, `Stop ${oneLine(target.name)}?`, 'Yes, stop it', cost))
    await ref.session.call('stopTask', paramsOf(ref));
}

/** Goes to the end of the session, where Claude's new launch will ask for permission. */
export async function resume(ui: Navigation, ref: ItemRef): Promise<void> {
  await ref.session.call('resumeRun', paramsOf(ref));
  ui.show(ref.session, 'end');
}

/** For a footer: those of the two keys that would do something. */
export function actionKeys(ref: ItemRef): string[] {
  const run = itemAt(ref)?.run;
  if (!run) return [];
  return [...(hasEnded(run.status) ? [] : ['s stop']), ...(canResume(run) && !isResumed(ref, run) ? ['r resume'] : [])];
}

export const isResumed = ({ session }: ItemRef, run: Run): boolean => wasResumed(run, session.state?.latestLaunches);

export const isCollapsed = ({ session, id }: ItemRef): boolean => session.state?.collapsed.includes(id) ?? false;

export async function toggleCard(ref: ItemRef): Promise<void> {
  await ref.session.call('collapseCard', { id: ref.id, collapsed: !isCollapsed(ref) });
}
