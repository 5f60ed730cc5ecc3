// Recovery: bringing back the stored sessions when a server starts, and closing what the last one left open.
import { existsSync, readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { CUT_OFF, cutOffOf, isAtWork } from '../../session/cut-off.ts';
import type { SessionState } from '../../session/state.ts';
import { messagesOfTurn } from '../../session/turn.ts';
import { NewerStoreError } from '../../store/files.ts';
import { Journal, type OpenedJournal } from '../../store/journal.ts';
import type { Store } from '../../store/store.ts';
import { log, logFailure } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import { isAlive, type ProcessId } from '../../system/processes.ts';
import { errorText } from '../../text/format.ts';
import type { ServerMemory } from '../contract.ts';
import { gateMonitor } from '../gates/monitor.ts';
import { catchUp, finishImport } from '../history/import.ts';
import { clearStaging } from '../history/staging.ts';
import { releaseIfOrphaned } from '../threads/membership.ts';
import { cutOffRound } from '../threads/monitor.ts';
import { cutOffAt } from '../workflows/heartbeat.ts';
import { type HostedSession, processFolderOf } from './hosted-session.ts';
import { setShellFolder } from './location.ts';
import { endSessionProcesses } from './process-cleanup.ts';
import type { Sessions } from './registry.ts';
import { RENEW_EVERY_MS } from './retention.ts';
import { reconcile, removeProcessFolder } from './runtime-host.ts';

/** Some file systems round a file's time down to two seconds. */
const FILE_TIME_SLACK_MS = 2000;

/** The first client waits this long at most for adopted processes to say where they stand, and for cut-off work to be read. */
const CATCH_UP_MS = 1000;

export interface RestoreOptions {
  /** By id, from the server that this one has replaced. */
  readonly memories?: ServerMemory['sessions'];
  /** False ends every process instead. */
  readonly adopts?: boolean;
}

/**
 * Adopts the processes that outlived the last server, and makes again the starts that a replaced one had in hand. No
 * other session gets a process: a restart never starts work by itself.
 */
export async function restoreSessions(
  sessions: Sessions,
  { memories = {}, adopts = true }: RestoreOptions = {},
): Promise<void> {
  const { store, agent } = sessions;
  clearStaging(store);
  const ids = [...new Set([...store.journalIds(), ...Object.keys(store.state.sessions)])];
  const opened = ids.filter((id) => !store.state.sessions[id]?.closed).flatMap((id) => openJournal(store, id) ?? []);
  for (const { state } of opened) if (state.info.closed) sessions.index(state.info);
  const open = opened.filter(({ state }) => !state.info.closed);
  const adoptable = open.filter(
    ({ journal, state }) =>
      adopts &&
      !memories[state.info.id]?.isStopping &&
      state.process &&
      agent.canAdopt(processFolderOf(journal), state.process),
  );
  const commands = adopts ? open.flatMap(({ state }) => liveCommand(state) ?? []) : [];
  await endLeftovers(ids, opened, adoptable, commands);

  const restored = open.map((each) => {
    const session = sessions.register(each.journal, each.state);
    const memory = memories[session.id];
    const wake = adoptable.includes(each) ? undefined : memory?.wake;
    session.env.restore(memory?.env);
    if (wake) keepQueue(session);
    else if (!adoptable.includes(each)) recoverInterrupted(session, each.lastAt);
    if (session.state.process) session.env.noteAdopted(session.state.process);
    return { session, stored: each.state, wake };
  });
  // Monitors act on other sessions too, so they start once all are there.
  for (const { session } of restored) session.startMonitors();
  const adoptions = restored.flatMap(({ session }) => (session.state.process ? [adopt(session)] : []));
  for (const { session, wake } of restored) if (wake) wakeAgain(session, wake.env);
  for (const { session, stored } of restored) resume(sessions, session, stored);
  // A process that outlived its server and then ended has its last work in its conversation alone.
  const imports = restored
    .filter(({ session, stored }) => stored.process && session.state.cutOff && session.runtime.phase.kind === 'asleep')
    .map(({ session }) => catchUp(sessions, session).catch(logFailure('warn', `Can't catch up with ${session.id}`)));
  sessions.renewConversations();
  setInterval(() => sessions.renewConversations(), RENEW_EVERY_MS).unref();
  await Promise.race([Promise.all([...adoptions, ...imports]), sleep(CATCH_UP_MS, undefined, { ref: false })]);
}

/**
 * Ends what is left of the processes that can't be adopted, and of closed sessions, but for these `!` `commands`. A
 * session that had no process keeps what it has, such as Claude Code's own UI in a handoff.
 */
async function endLeftovers(
  ids: readonly string[],
  opened: readonly OpenedJournal[],
  adoptable: readonly OpenedJournal[],
  commands: readonly ProcessId[],
): Promise<void> {
  const hasLeftovers = ({ journal, state }: OpenedJournal): boolean =>
    state.info.closed ||
    state.process !== undefined ||
    state.shellCommand !== undefined ||
    existsSync(processFolderOf(journal));
  const ending = opened.filter((each) => !adoptable.includes(each) && hasLeftovers(each));
  const spared = opened.filter((each) => !ending.includes(each)).map(({ state }) => state.info.id);
  await endSessionProcesses(
    ids.filter((id) => !spared.includes(id)),
    ending.flatMap(({ state }) => state.process ?? []),
    commands,
  );
  await Promise.all(ending.map(({ journal }) => removeProcessFolder(processFolderOf(journal))));
}

async function adopt(session: HostedSession): Promise<void> {
  try {
    const adopted = session.wake();
    session.delivery.restore();
    session.rounds.restore(session.state.awaitingReport);
    const process = await adopted;
    session.record({ type: 'process-adopted' });
    await process.ready;
  } catch (error) {
    log.error(`The process of ${session.id} could not be adopted`, error);
  }
}

/** Ends what a session had on its way to a new process, but for the messages that wait for that one. */
function keepQueue(session: HostedSession): void {
  for (const event of reconcile(session.state, session.agent.conversations)) session.record(event);
  session.record({ type: 'process-ended', spared: session.state.queue.map(({ id }) => id) });
}

function wakeAgain(session: HostedSession, env: Environment | undefined): void {
  session.wakeSoon(env);
  session.delivery.restore();
  session.rounds.restore(session.state.awaitingReport);
}

/** Picks up what a restored session had in hand. One session's trouble must not keep the server from starting. */
function resume(sessions: Sessions, session: HostedSession, stored: SessionState): void {
  const onFailure = logFailure('error', `Session ${session.id} was not wholly restored`);
  const withoutProcess = [
    () => gateMonitor(session)({ type: 'process-ended' }, stored),
    () => cutOffRound(session, stored),
    () => setShellFolder(session, null),
  ];
  const steps = [
    ...(session.runtime.phase.kind === 'asleep' ? withoutProcess : []),
    () => session.shell.adopt(),
    () => releaseIfOrphaned(sessions, session),
    () => session.info.conversation && sessions.externalWatcher.watch(session),
    () => finishImport(sessions, session),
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

/** Closes whatever a server that died left open in a session that has no process to adopt. */
export function recoverInterrupted(session: HostedSession, lastAt: number): void {
  if (!wasLive(session.state)) return;
  findUnreportedConversation(session, lastAt);
  const { state } = session;
  const at = cutOffAt(session, lastAt);
  const keepsCommand = liveCommand(state) !== undefined;
  const lost = keepsCommand ? { ...state, shellCommand: undefined } : state;
  const isCutOff = !state.info.closed && recordCutOff(session, lost, at);
  for (const event of reconcile(state, session.agent.conversations)) session.record(event, lastAt);
  if (!keepsCommand) session.shell.cutOff(at);
  session.record({ type: 'process-ended', failure: isCutOff ? CUT_OFF : undefined }, at);
}

/** Records the work in `state` as cut off. Returns whether there is any, and that was not known already. */
export function recordCutOff(session: HostedSession, state: SessionState, at: number = Date.now()): boolean {
  if (state.cutOff || !isAtWork(state)) return false;
  session.record({ type: 'cut-off', cutOff: cutOffOf(state, at) }, at);
  return true;
}

/** The `!` command of an open session, if it is still running. */
const liveCommand = ({ info, shellProcess }: SessionState): ProcessId | undefined =>
  !info.closed && shellProcess && isAlive(shellProcess.leader) ? shellProcess.leader : undefined;

/** A Claude Code that outlives the server goes on with a first message, in a conversation that it named to nobody. */
function findUnreportedConversation(session: HostedSession, lastAt: number): void {
  const { info, queue, process } = session.state;
  const messages = [...messagesOfTurn(session.state), ...queue];
  if (info.conversation || !process || messages.length === 0) return;
  const conversation = session.agent.conversations.findByMessages(info, messages, lastAt - FILE_TIME_SLACK_MS);
  if (conversation) session.record({ type: 'configured', patch: { conversation } }, lastAt);
}

const wasLive = (state: SessionState): boolean =>
  state.process !== undefined || state.questions.length > 0 || state.busy || isAtWork(state);
