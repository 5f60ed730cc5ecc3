// The registry: every open session on this server, and how one is made, reopened and closed.
import type { Agent } from '../../session/agent.ts';
import { CUT_OFF } from '../../session/cut-off.ts';
import type { WireEvent } from '../../session/events.ts';
import { checkName, matchesNameOrId, nameFrom, uniqueName } from '../../session/naming.ts';
import { initialState, type SessionInfo, type SessionState } from '../../session/state.ts';
import { Journal } from '../../store/journal.ts';
import type { Store } from '../../store/store.ts';
import { log } from '../../system/log.ts';
import { Refusal } from '../../system/refusal.ts';
import { holdsSecret } from '../../system/secrets.ts';
import type { Caller } from '../contract.ts';
import { ExternalWatcher } from '../history/external.ts';
import { resumeSession } from '../history/resume.ts';
import { welcomeSubThread } from '../threads/membership.ts';
import { closeWorktree, discardWorktree, inNewWorktree } from '../worktrees/worktree.ts';
import { type CreateOptions, describeSession, wantsHistory } from './create.ts';
import { EnvApprovals } from './environment.ts';
import { HostedSession } from './hosted-session.ts';
import { endSessionProcesses } from './process-cleanup.ts';
import { recordCutOff, recoverInterrupted } from './recovery.ts';
import { SshAgent } from './ssh-agent.ts';
import { grantTrust, isTrusted } from './trust.ts';

const SECRET_IN_ARGUMENT =
  'An argument for Claude Code holds a credential, and arguments are stored with the session. Put it in a file and pass that file’s path, or set it in the environment.';

/** `event` is missing when the session has just been made or reopened. */
export type SessionsListener = (session: HostedSession, event?: WireEvent) => void;

export class Sessions {
  readonly listeners = new Set<SessionsListener>();
  private readonly open = new Map<string, HostedSession>();
  /** By id, the closes that are still ending processes and tidying up. */
  private readonly closing = new Map<string, Promise<unknown>>();
  readonly envApprovals = new EnvApprovals();
  readonly externalWatcher: ExternalWatcher = new ExternalWatcher(this);
  readonly sshAgent: SshAgent;

  constructor(
    readonly store: Store,
    readonly agent: Agent,
  ) {
    this.sshAgent = new SshAgent(store.folder);
  }

  /** Takes in the environment of a user's command that has connected. */
  noteLogin(env: Caller['env']): void {
    for (const session of this.open.values())
      if (session.state.process || session.state.shellProcess) session.env.recover(env);
    void this.sshAgent.noteLogin(env.SSH_AUTH_SOCK);
  }

  renewConversations(): void {
    for (const { info } of this.open.values()) this.agent.conversations.renew(info);
  }

  /** Oldest first. */
  list(): HostedSession[] {
    return [...this.open.values()].sort((one, other) => one.info.createdAt - other.info.createdAt);
  }

  get(id: string): HostedSession | undefined {
    return this.open.get(id);
  }

  /** By id or name. A name that has been used stays, since the script that used it will use it again. */
  find(name: string): HostedSession {
    const session = this.open.get(name) ?? this.list().find(({ info }) => matchesNameOrId(info, name));
    if (!session) throw new Refusal(`There is no session named ${name}. \`mullion ls\` lists them.`);
    if (name !== session.id && !session.info.named) session.record({ type: 'renamed', name: session.info.name });
    return session;
  }

  names(except?: HostedSession): string[] {
    return this.list().flatMap((session) => (session === except ? [] : [session.info.name]));
  }

  /** Makes a session and starts its process, which waits for the user where the folder is not trusted. */
  async create(options: CreateOptions, caller: Omit<Caller, 'pid'>): Promise<HostedSession> {
    if (options.args?.some((arg) => holdsSecret(arg, caller.env))) throw new Refusal(SECRET_IN_ARGUMENT);
    // The conversation may be that of a session whose process is still ending.
    if (wantsHistory(options)) await Promise.allSettled(this.closing.values());
    const session = await (wantsHistory(options) ? resumeSession(this, options, caller) : this.begin(options, caller));
    session.wakeSoon(caller.env);
    return session;
  }

  private async begin(options: CreateOptions, caller: Omit<Caller, 'pid'>): Promise<HostedSession> {
    const info = await describeSession(this, options, caller);
    const placed = options.worktree ? await this.giveWorktree(info, options, caller.env) : info;
    try {
      return this.add(placed);
    } catch (error) {
      // Its name may have been taken while git worked, or the store may be full.
      const half = this.get(placed.id);
      if (half) await this.close(half);
      await discardWorktree(placed, caller.env);
      throw error;
    }
  }

  /** Making a worktree runs the repository's git hooks, so its trust can't wait for the session to ask. */
  private async giveWorktree(info: SessionInfo, { trust }: CreateOptions, env: Caller['env']): Promise<SessionInfo> {
    if (trust === 'grant') grantTrust(this.store, info.group);
    if (!(await isTrusted(this, info.group, env)))
      throw new Refusal(
        `A worktree needs its repository trusted. Start a session in ${info.group} first, or add --trust.`,
      );
    return inNewWorktree(info, this.store.folder, env);
  }

  /** Gives a new session its journal, and no process yet. */
  add(info: SessionInfo): HostedSession {
    const name = info.named ? checkName(info.name, this.names()) : uniqueName(info.name, this.names());
    const state = initialState({ ...info, name });
    const session = this.register(Journal.create(this.store.journalFolder(info.id), state), state);
    session.startMonitors();
    welcomeSubThread(this, session);
    return session;
  }

  /** Makes a journal an open session, whose monitors have yet to be started. */
  register(journal: Journal, state: SessionState): HostedSession {
    const session = new HostedSession(journal, state, this);
    this.open.set(session.id, session);
    this.index(session.info);
    for (const listener of this.listeners) listener(session);
    return session;
  }

  async reopen(id: string): Promise<HostedSession> {
    // Its close ends every process that bears its id, and may remove its worktree.
    await Promise.allSettled([this.closing.get(id)]);
    const info = this.store.state.sessions[id];
    if (!info?.closed) return this.find(id);
    const { journal, state, lastAt } = Journal.open(this.store.journalFolder(id), info);
    const name = uniqueName(info.name, this.names());
    const session = this.register(journal, state);
    session.startMonitors();
    recoverInterrupted(session, lastAt);
    session.record({ type: 'reopened', name });
    return session;
  }

  rename(session: HostedSession, name: string): void {
    session.record({ type: 'renamed', name: checkName(name, this.names(session)) });
  }

  /** Its journal stays, so that it can be reopened. Returns what the user should know. */
  close(session: HostedSession): Promise<string[]> {
    session.record({ type: 'closed' });
    this.open.delete(session.id);
    const closed = this.tearDown(session).finally(() => this.closing.delete(session.id));
    this.closing.set(session.id, closed);
    return closed;
  }

  private async tearDown(session: HostedSession): Promise<string[]> {
    await session.runtime.close(`${session.info.name} is closed.`);
    const daemons = await endSessionProcesses([session.id]);
    const others = this.list().map(({ info }) => info);
    const note = await closeWorktree(session.info, others, session.env.current);
    return note === undefined ? daemons : [...daemons, note];
  }

  /** Returns what the user should know. */
  async stopAll(): Promise<string[]> {
    const sessions = this.list();
    // Recorded first, since one session's end may end the work of another, such as its thread.
    const ends = sessions.map((session) => ({
      session,
      failure: recordCutOff(session, session.state) ? CUT_OFF : undefined,
    }));
    await Promise.allSettled([
      ...this.closing.values(),
      ...ends.map(({ session, failure }) => session.runtime.close('The server is ending.', failure)),
    ]);
    return endSessionProcesses(sessions.map(({ id }) => id));
  }

  announce(session: HostedSession, event: WireEvent, before: SessionState, after: SessionState): void {
    for (const listener of this.listeners) listener(session, event);
    if (event.type === 'delta') return;
    if (after.info !== before.info) this.index(after.info);
    if (event.type === 'message-accepted' && event.message.origin.kind === 'user')
      this.nameAfter(session, event.message.text);
  }

  /** A sub-thread keeps the name that its thread knows it by. */
  private nameAfter(session: HostedSession, text: string): void {
    const name = session.info.named || session.info.thread?.role === 'sub' ? undefined : nameFrom(text);
    if (name) session.record({ type: 'renamed', name: uniqueName(name, this.names(session)) });
  }

  /** The journal is the record, so an index that can't be written loses nothing. */
  index(info: SessionInfo): void {
    if (JSON.stringify(this.store.state.sessions[info.id]) === JSON.stringify(info)) return;
    try {
      this.store.update(({ sessions }) => {
        sessions[info.id] = info;
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      log.warn('The index of sessions could not be written', error);
    }
  }
}
