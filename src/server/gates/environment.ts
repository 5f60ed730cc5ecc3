// The variables that a workflow engine needs in Claude Code: that gates are drawn, and quiet in a marked conversation.
import { isWork } from '../../session/items.ts';
import { logFailure } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { markedFolder } from './engine-files.ts';

/** Tells a workflow engine, under its old name and its new one, that its gates will be drawn. */
const ANNOUNCEMENT = { WORKFLOWS_GATE_SURFACE: '1', LEDGER_GATE_SURFACE: '1', WORKFLOWS_HANDOFF: undefined };

/** For a process that is starting. An undefined value unsets a variable. */
export const gateEnvironment = (session: HostedSession): Environment =>
  markedFolder(session) ? { ...ANNOUNCEMENT, ...session.agent.quietEnvironment } : ANNOUNCEMENT;

/** For a process that is running. It never fails. */
export async function quietIfMarked(session: HostedSession): Promise<void> {
  const { process } = session;
  if (process && !process.isQuiet && markedFolder(session))
    await process.quiet().catch(logFailure('warn', 'Claude Code could not be quieted'));
}

/** A variable can't be unset in a running process, so after `/clear` the user's own values take a new one. */
export function restartIfUnmarked(session: HostedSession): void {
  const { process, runtime, delivery } = session;
  const { turn, queue, items, pending } = session.state;
  if (!process?.isQuiet || runtime.phase.kind !== 'running' || markedFolder(session)) return;
  if (turn || !queue.every(({ id }) => delivery.isHeld(id))) return;
  if (items.some(isWork) || pending.background > 0 || pending.schedules > 0) return;
  session.restart().catch(logFailure('debug', `Session ${session.id} did not start again`));
}
