// Recovery: bringing back the stored sessions when a server starts, and closing what the last one left open.
import { readdirSync } from 'node:fs';
import { isWork } from '../../session/items.ts';
import type { SessionState } from '../../session/state.ts';
import { isInTurn, messagesOfTurn } from '../../session/turn.ts';
import { NewerStoreError } from '../../store/files.ts';
import { Journal, type OpenedJournal } from '../../store/journal.ts';
import type { Store } from '../../store/store.ts';
import { logFailure } from '../../system/log.ts';
import { errorText } from '../../text/format.ts';
import { gateMonitor } from '../gates/monitor.ts';
import { finishImport } from '../history/import.ts';
import { clearStaging } from '../history/staging.ts';
import { restoreThread } from '../threads/monitor.ts';
import { cutOffAt } from '../workflows/heartbeat.ts';
import type { HostedSession } from './hosted-session.ts';
import { setShellFolder } from './location.ts';
import { endSessionProcesses } from './process-cleanup.ts';
import type { Sessions } from './registry.ts';
import { RENEW_EVERY_MS } from './retention.ts';
import { reconcile } from './runtime-host.ts';

export const CUT_OFF = 'The server stopped while this session was working. Send a message to carry on.';
/** Some file systems round a file's time down to two seconds. */
const FILE_TIME_SLACK_MS = 2000;

/** None gets a process: a restart never starts work by itself. */
export async function restoreSessions(sessions: Sessions): Promise<void> {
  const { store } = sessions;
  clearStaging(store);
  const ids = [...new Set([...store.journalIds(), ...Object.keys(store.state.sessions)])];
  const opened = ids.filter((id) => !store.state.sessions[id]?.closed).flatMap((id) => openJournal(store, id) ?? []);
  // Every session counts: a crash can come before a process is recorded, or after its session is closed.
  await endSessionProcesses(
    ids,
    opened.flatMap(({ state }) => state.process ?? []),
  );

  for (const { state } of opened) if (state.info.closed) sessions.index(state.info);
  const restored = opened
    .filter(({ state }) => !state.info.closed)
    .map(({ journal, state, lastAt }) => {
      const session = sessions.adopt(journal, state);
      recoverInterrupted(session, lastAt);
      return { session, state };
    });
  // Monitors act on other sessions too, so they start once all are there.
  for (const { session } of restored) session.startMonitors();
  for (const { session, state } of restored) resume(sessions, session, state);
  sessions.renewConversations();
  setInterval(() => sessions.renewConversations(), RENEW_EVERY_MS).unref();
}

/** Picks up what a restored session had in hand. One session's trouble must not keep the server from starting. */
function resume(sessions: Sessions, session: HostedSession, stored: SessionState): void {
  const onFailure = logFailure('error', `Session ${session.id} was not wholly restored`);
  const steps = [
    () => gateMonitor(session)({ type: 'process-ended' }, stored),
    () => restoreThread(sessions, session),
    () => session.info.conversation && sessions.externalWatcher.watch(session),
    () => finishImport(sessions, session),
    () => setShellFolder(session, null),
  ];
  for (const step of steps) Promise.try<unknown, []>(step).catch(onFailure);
}

function openJournal(store: Store, id: string): OpenedJournal | undefined {
  const [folder, info] = [store.journalFolder(id), store.state.sessions[id]];
  try {
    // The server died while it made this session, so nobody was told of it.
    if (!info && !readdirSync(folder).some((name) => name.endsWith('.jsonl'))) return undefined;
    const opened = Journal.open(folder, info);
    if (opened.damagedCopy)
      store.notices.push(
        `The journal of ${opened.state.info.name} was damaged, and all that was whole is restored. See ${opened.damagedCopy}`,
      );
    return opened;
  } catch (error) {
    if (error instanceof NewerStoreError) throw error;
    store.notices.push(`The journal in ${folder} can’t be read, and is left as it is: ${errorText(error)}`);
    return undefined;
  }
}

/** Closes whatever a server that died left open in a session. */
export function recoverInterrupted(session: HostedSession, lastAt: number): void {
  if (!wasLive(session.state)) return;
  findUnreportedConversation(session, lastAt);
  const { state } = session;
  const events = reconcile(state, session.agent.conversations);
  for (const event of events) session.record(event, lastAt);
  const at = cutOffAt(session, lastAt);
  if (state.shellCommand !== undefined) session.record({ type: 'shell-changed', command: null }, at);
  // A server that ended in good order has said so already.
  const failure = isAtWork(state) && state.failure !== CUT_OFF ? CUT_OFF : undefined;
  session.record({ type: 'process-ended', failure }, at);
}

/** A Claude Code that outlives the server goes on with a first message, in a conversation that it named to nobody. */
function findUnreportedConversation(session: HostedSession, lastAt: number): void {
  const { info, queue, process } = session.state;
  const messages = [...messagesOfTurn(session.state), ...queue];
  if (info.conversation || !process || messages.length === 0) return;
  const conversation = session.agent.conversations.findByMessages(info, messages, lastAt - FILE_TIME_SLACK_MS);
  if (conversation) session.record({ type: 'configured', patch: { conversation } }, lastAt);
}

/** Whether the server's end would cut something off. `busy` alone does not count: it lags behind a turn's end. */
export const isAtWork = (state: SessionState): boolean =>
  isInTurn(state) || state.awaitingReport || state.shellCommand !== undefined || state.items.some(isWork);

const wasLive = (state: SessionState): boolean =>
  state.process !== undefined || state.questions.length > 0 || state.busy || isAtWork(state);
