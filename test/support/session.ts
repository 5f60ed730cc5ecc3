import { fold } from '../../src/session/fold.ts';
import { initialState } from '../../src/session/state.ts';

export const START = Date.UTC(2026, 0, 1, 9);

export const sessionInfo = (patch = {}) => ({
  id: 'session-1',
  name: 'main',
  named: true,
  createdAt: START,
  cwd: '/home/dev/shop',
  group: '/home/dev/shop',
  worktree: null,
  model: null,
  effort: null,
  permissionMode: null,
  mayBypass: false,
  args: [],
  conversation: null,
  thread: null,
  closed: false,
  ...patch,
});

/** The state of a new session after these events. */
export const stateAfter = (events = [], info = {}) => foldEvents(initialState(sessionInfo(info)), events);

/** Numbers the events on from `state`, a second apart unless one gives its own `at`, and folds them in. */
export const foldEvents = (state, events) =>
  events.reduce((before, event) => {
    const seq = before.seq + 1;
    return fold(before, { seq, at: START + seq * 1000, ...event });
  }, state);

/** The events of a message from the user that starts a turn. */
export const userSays = (text, id = `message:${text}`) => [
  { type: 'message-accepted', message: { id, text, origin: { kind: 'user' }, literal: false } },
  { type: 'turn-started' },
  { type: 'message-started', id },
];

/** The events of a reply that ends the turn. */
export const claudeSays = (text) => [
  { type: 'said', kind: 'text', text },
  { type: 'turn-ended', reply: { outcome: 'finished', text } },
];
