import { QUIET, USER_MESSAGES } from '../../session/claude/environment.ts';
import type { ClaudeProcess } from '../../session/claude/process.ts';
import { isWork } from '../../session/items.ts';
import type { Environment } from '../../system/paths.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { markedFolder } from './engine-files.ts';

/** Tells a workflow engine, under its old name and its new one, that its gates will be drawn. */
const ANNOUNCEMENT = { WORKFLOWS_GATE_SURFACE: '1', LEDGER_GATE_SURFACE: '1', WORKFLOWS_HANDOFF: undefined };

/** The processes that have been given a marked conversation's values. */
const quieted = new WeakSet<ClaudeProcess>();

export const gateEnvironment = (session: HostedSession): Environment =>
  markedFolder(session) ? { ...ANNOUNCEMENT, ...QUIET, ...USER_MESSAGES } : ANNOUNCEMENT;

/** Sets the values in a running process. Set this way they also outrank the `env` of the user's settings. */
export async function quietIfMarked(session: HostedSession): Promise<void> {
  const { claude } = session;
  if (!claude || quieted.has(claude) || !markedFolder(session)) return;
  quieted.add(claude);
  await claude.setEnvironment(QUIET);
}

/** A variable can't be unset in a running process, so after `/clear` the user's own values take a new one. */
export async function restoreIfUnmarked(session: HostedSession): Promise<void> {
  const { claude, state } = session;
  if (!claude || !quieted.has(claude) || markedFolder(session)) return;
  if (state.items.some(isWork) || state.pending.background > 0 || state.pending.schedules > 0) return;
  quieted.delete(claude);
  await session.restart();
}
