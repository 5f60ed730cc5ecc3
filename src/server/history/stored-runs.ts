// Claude Code keeps a run's tree only for the latest launch, and only if that ended. A session's journal has them all.
import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { RunFinder } from '../../session/claude/conversations/replay.ts';
import { isKeptWith } from '../../session/claude/tasks/results.ts';
import type { SessionInfo } from '../../session/state.ts';
import { Journal } from '../../store/journal.ts';
import type { Run } from '../../workflow/types.ts';
import { Recorder } from '../sessions/recorder.ts';
import type { Sessions } from '../sessions/registry.ts';

/** Looks for runs in the journals of other sessions, open or closed. Each journal is read once at most. */
export function storedRunFinder(sessions: Sessions, importerId: string): RunFinder {
  const cache = new Map<string, Run[]>();
  return async (launched) => {
    // A duplicate has only the part of a run that came before it, so the session that ran it comes first.
    const ranIt = (info: SessionInfo): number => Number(isKeptWith(launched, info.conversation));
    const candidates = Object.values(sessions.store.state.sessions)
      .filter(({ id }) => id !== importerId)
      .sort((one, other) => ranIt(other) - ranIt(one) || one.createdAt - other.createdAt);
    for (const info of candidates) {
      const runs = cache.get(info.id) ?? readRuns(sessions, info);
      cache.set(info.id, runs);
      const run = runs.find(({ taskId, agents }) => taskId === launched.taskId && agents.length > 0);
      if (run) return run;
      await letOthersRun();
    }
    return undefined;
  };
}

function readRuns(sessions: Sessions, info: SessionInfo): Run[] {
  try {
    const recorder = sessions.get(info.id) ?? openRecorder(sessions, info);
    const items = recorder.state.runPages.flatMap((page) => recorder.page(page));
    return items.flatMap((item) => (item.kind === 'tool' && item.run ? [item.run] : []));
  } catch (error) {
    // Another session's unreadable journal must not stop an import.
    console.error(error);
    return [];
  }
}

function openRecorder({ store }: Sessions, info: SessionInfo): Recorder {
  const { journal, state } = Journal.open(store.journalFolder(info.id), info);
  return new Recorder(journal, state, () => {});
}
