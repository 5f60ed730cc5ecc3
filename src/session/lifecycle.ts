// A session's life cycle: whether it has a process, and whether it may. The server's `Runtime` performs the effects.

/** Keeps a session from starting a process while something else has its conversation. */
export interface Lock {
  readonly by: 'handoff' | 'external' | 'rewind';
  /** What a message is refused with meanwhile. */
  readonly reason: string;
}

/** The phases in which nothing of a process is left. */
type Resting =
  | { readonly kind: 'asleep' }
  | { readonly kind: 'locked'; readonly lock: Lock }
  /** For good: the session was closed, or the server is ending. */
  | { readonly kind: 'closed'; readonly reason: string };

/** Where a session goes once its process has gone. */
type Next = Resting | { readonly kind: 'starting' };

export type Phase =
  | Next
  | { readonly kind: 'running' }
  /** Locked, with a process that may finish the work that it has. */
  | { readonly kind: 'draining'; readonly lock: Lock }
  /** Its process, or the start of one, is being ended. With a `failure`, the session fails. */
  | { readonly kind: 'stopping'; readonly next: Next; readonly failure?: string }
  /** Its process has gone, and what that left running is being ended. */
  | { readonly kind: 'cleaning'; readonly next: Next };

export type LifecycleInput =
  | { readonly type: 'wake' }
  | { readonly type: 'stop'; readonly failure?: string }
  | { readonly type: 'lock'; readonly lock: Lock }
  | { readonly type: 'unlock' }
  | { readonly type: 'close'; readonly reason: string; readonly failure?: string }
  // The rest report on effects.
  | { readonly type: 'started' }
  | { readonly type: 'start-failed'; readonly failure: string }
  | { readonly type: 'exited'; readonly failure?: string }
  | { readonly type: 'cleaned' };

export type LifecycleEffect =
  /** Answered by `started` or `start-failed`. */
  | { readonly type: 'start' }
  /** Answered by `exited`, which may also come unasked. */
  | { readonly type: 'end-process' }
  /** Answered by `cleaned`. */
  | { readonly type: 'clean-up' }
  /** This also ends a start that waits for an answer. */
  | { readonly type: 'withdraw-questions' }
  /** Whatever was under way is over. If the session `wakesAgain`, the messages that woke it stay queued. */
  | { readonly type: 'record-end'; readonly failure?: string; readonly wakesAgain: boolean };

export interface LifecycleStep {
  readonly phase: Phase;
  readonly effects: readonly LifecycleEffect[];
}

export const ASLEEP: Resting = { kind: 'asleep' };
const STARTING: Next = { kind: 'starting' };
const RUNNING: Phase = { kind: 'running' };

/** An input that makes no sense in a phase changes nothing. `refusalIn` says when that is so for a wake or a lock. */
export function stepLifecycle(phase: Phase, input: LifecycleInput): LifecycleStep {
  const goal = goalOf(phase);
  switch (input.type) {
    case 'wake':
      return goal.kind === 'asleep' ? redirect(phase, STARTING) : to(phase);
    case 'stop':
      return stop(phase, isResting(goal) ? goal : ASLEEP, input.failure);
    case 'lock':
      if (refusalIn(phase) !== undefined) return to(phase);
      if (phase.kind === 'running') return to({ kind: 'draining', lock: input.lock });
      if (goal.kind === 'asleep') return redirect(phase, { kind: 'locked', lock: input.lock });
      return stop(phase, { kind: 'locked', lock: input.lock });
    case 'unlock':
      if (phase.kind === 'draining') return to(RUNNING);
      return goal.kind === 'locked' ? redirect(phase, ASLEEP) : to(phase);
    case 'close':
      return stop(phase, goal.kind === 'closed' ? goal : { kind: 'closed', reason: input.reason }, input.failure);
    case 'started':
      if (phase.kind === 'stopping') return to(phase, { type: 'end-process' });
      return to(phase.kind === 'starting' ? RUNNING : phase);
    case 'start-failed':
      // A start that is called off fails, and that is no failure of the session's.
      if (phase.kind === 'stopping') return enter(phase.next, recordEnd(phase.next, phase.failure));
      return phase.kind === 'starting' ? to(ASLEEP, recordEnd(ASLEEP, input.failure)) : to(phase);
    case 'exited': {
      if (phase.kind !== 'running' && phase.kind !== 'draining' && phase.kind !== 'stopping') return to(phase);
      const next = goal.kind === 'running' ? ASLEEP : goal;
      const failure = input.failure ?? (phase.kind === 'stopping' ? phase.failure : undefined);
      return to({ kind: 'cleaning', next }, recordEnd(next, failure), { type: 'clean-up' });
    }
    case 'cleaned':
      return phase.kind === 'cleaning' ? enter(phase.next) : to(phase);
  }
}

/** Where the session is, or will be once its process has gone. */
export function goalOf(phase: Phase): Next | { readonly kind: 'running' } {
  if (phase.kind === 'draining') return { kind: 'locked', lock: phase.lock };
  return isEnding(phase) ? phase.next : phase;
}

/** Why the session takes no message and no lock now, if it does not. */
export function refusalIn(phase: Phase): string | undefined {
  const goal = goalOf(phase);
  if (goal.kind === 'locked') return goal.lock.reason;
  return goal.kind === 'closed' ? goal.reason : undefined;
}

/** Whether its process may be given a queued message. Under any other lock it is about to be stopped. */
export const takesMessages = (phase: Phase): boolean =>
  phase.kind === 'running' || (phase.kind === 'draining' && phase.lock.by === 'external');

export const isEnding = (phase: Phase): phase is Extract<Phase, { next: Next }> =>
  phase.kind === 'stopping' || phase.kind === 'cleaning';

const isResting = (phase: Phase): phase is Resting =>
  phase.kind === 'asleep' || phase.kind === 'locked' || phase.kind === 'closed';

/** Ends whatever the session has or is about to have. The first failure is the one that counts. */
function stop(phase: Phase, next: Resting, failure?: string): LifecycleStep {
  switch (phase.kind) {
    case 'starting':
      return to({ kind: 'stopping', next, failure }, { type: 'withdraw-questions' });
    case 'running':
    case 'draining':
      return to({ kind: 'stopping', next, failure }, { type: 'end-process' });
    case 'stopping':
      return to({ kind: 'stopping', next, failure: phase.failure ?? failure });
    default: {
      const isWorthRecording = failure !== undefined || goalOf(phase).kind === 'starting';
      return to(
        redirect(phase, next).phase,
        isWorthRecording ? recordEnd(next, failure) : { type: 'withdraw-questions' },
      );
    }
  }
}

/** Changes where a session goes that is resting, or on its way to rest. */
const redirect = (phase: Phase, next: Next): LifecycleStep => (isEnding(phase) ? to({ ...phase, next }) : enter(next));

const enter = (next: Next, ...effects: LifecycleEffect[]): LifecycleStep =>
  next.kind === 'starting' ? to(next, ...effects, { type: 'start' }) : to(next, ...effects);

const recordEnd = (next: Next, failure: string | undefined): LifecycleEffect => ({
  type: 'record-end',
  failure,
  wakesAgain: next.kind === 'starting',
});

const to = (phase: Phase, ...effects: LifecycleEffect[]): LifecycleStep => ({ phase, effects });
