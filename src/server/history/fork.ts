import { NO_GATE } from '../../gate/machine.ts';
import { rewind } from '../../session/fold-history.ts';
import type { SessionInfo, SessionState } from '../../session/state.ts';
import { isInTurn } from '../../session/turn.ts';
import { placeOf } from '../gates/mark.ts';
import { newSessionId } from '../sessions/create.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { copyWithMark } from './copy.ts';
import { storeSession } from './drafting.ts';
import { fileOf, whenWritten } from './file.ts';
import { type MessagePlace, messageAt, pastBefore } from './past.ts';

/** Room for a suffix within the longest name. */
const STEM_LENGTH = 44;

/** A new session with all that came before a message, or with everything where none is given. */
export async function forkSession(
  sessions: Sessions,
  source: HostedSession,
  before?: MessagePlace,
): Promise<HostedSession> {
  const past = before && (await pastBefore(source, messageAt(source, before)));
  const state = past ? rewind(source.state, past) : await duplicateState(source);
  const copy = await sessions.reopen(await storeCopy(sessions, source, state, past ? 'fork' : 'copy'));
  copy.inheritEnvironment(source);
  return copy;
}

async function duplicateState(source: HostedSession): Promise<SessionState> {
  await whenWritten(source);
  const { state } = source;
  const path = fileOf(source);
  const conversation = path ? await copyWithMark(placeOf(source), path) : null;
  return { ...state, info: { ...state.info, conversation } };
}

/** Stores a state of `source` as a closed session of its own, in which nothing is under way, and returns its id. */
export async function storeCopy(
  sessions: Sessions,
  source: HostedSession,
  state: SessionState,
  suffix: string,
): Promise<string> {
  const name = `${[...state.info.name].slice(0, STEM_LENGTH).join('')}-${suffix}`;
  const info: SessionInfo = { ...state.info, id: newSessionId(), name, createdAt: Date.now() };
  const copy: SessionState = {
    ...state,
    info,
    queue: [],
    shellCommand: undefined,
    // Claude waits at a gate in the copy too, and its menu is nowhere else.
    gate: isInTurn(state) ? NO_GATE : { up: state.gate.up },
    awaitingReport: false,
    finishedAt: undefined,
    limitResetsAt: undefined,
    meters: { ...state.meters, cost: 0, reportedCost: undefined },
  };
  await storeSession(sessions, copy, async (recorder, journal) => {
    recorder.record({ type: 'process-ended' });
    await journal.inherit(source.journal, state.page);
  });
  return info.id;
}
