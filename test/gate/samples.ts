import { parseGate } from '../../src/gate/extract.ts';

export const option = (key, head, more = {}) => ({
  key,
  word: null,
  head,
  tail: null,
  cue: null,
  holder: null,
  detail: null,
  struck: false,
  recommended: false,
  ...more,
});

export const RELEASE = {
  gate: 'release',
  question: 'Ship this release?',
  statement: 'All 42 checks passed.',
  options: [
    option('y', 'Tag and publish', { word: 'yes' }),
    option('s', 'Show the changes', { word: 'show' }),
    option('l', 'Decide later'),
  ],
  typed: [{ label: 'Comment', description: 'Ask for changes first', detail: null }],
};

export const ROLLBACK = {
  gate: 'rollback',
  question: 'Roll back?',
  statement: '',
  options: [option('y', 'Restore the last release', { word: 'yes' }), option('n', 'Keep this one', { word: 'no' })],
  typed: [],
};

export const EVERY_FIELD = {
  gate: 'topics',
  question: 'Which topic next?',
  statement: 'Two topics are in flight.\nOne is fresh.',
  options: [
    option('1', 'Continue "Login"', { tail: 'discussion', holder: 'open elsewhere', struck: true }),
    option('2', 'Continue "Refunds"', { tail: 'research', cue: 'input moved', recommended: true }),
    option('3', '配送料の計算を見直してから、注文の確認画面に反映します 🚚', {
      detail: 'Starts from the notes in docs/.',
    }),
    option('b', '👩‍👩‍👧‍👦 Back to the family plan', { word: 'back' }),
  ],
  typed: [{ label: '1–3', description: 'Several at once', detail: 'Separate them with commas.' }],
};

export const LONG = {
  gate: 'tickets',
  question: 'Which ticket?',
  options: Array.from({ length: 14 }, (_, index) => option(`${index + 1}`, `Ticket number ${index + 1}`)),
  typed: [{ label: 'Ask', description: 'Ask about a ticket' }],
};

export const gateOf = (wire) => parseGate(JSON.stringify(wire));

export const MENU_TEXT = 'the text menu';

/** The lines that a command prints for a gate. */
export const printed = (wire) => `=== GATE (json) ===\n${JSON.stringify(wire)}\n=== MENU (as text) ===\n${MENU_TEXT}\n`;
