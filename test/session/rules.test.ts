import { expect, test } from 'vitest';
import { parseFlags } from '../../src/session/claude/flags.ts';
import { checkName, matchesNameOrId, nameFrom, uniqueName } from '../../src/session/naming.ts';
import { modesAfter, PERMISSION_MODES } from '../../src/session/state.ts';
import { statusOf } from '../../src/session/summary.ts';
import { claudeSays, stateAfter, userSays } from '../support/session.ts';

test.each([
  ['Review the payment change, please', 'review-the-payment'],
  ['  Déjà vu?! 修正', 'déjà-vu-修正'],
  ['x'.repeat(99), 'x'.repeat(24)],
  ['?!', undefined],
])('%j names a session %s', (text, name) => {
  expect(nameFrom(text)).toBe(name);
});

test('no two sessions share a name, in any case', () => {
  expect(uniqueName('api', ['API', 'api-2'])).toBe('api-3');
  expect(() => checkName('api', ['API'])).toThrow('already a session');
  expect(() => checkName(' \n', [])).toThrow('empty');
});

test.each(['a\x1b[31mb', 'two\nlines', ' wide \t gap ', 'c1\x9b', 'turned\u202e'])(
  'the name %j is kept as one printable line, and still finds its session',
  (wanted) => {
    const name = checkName(wanted, []);
    expect(name).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect([wanted, name].map((typed) => matchesNameOrId({ id: 's1', name }, typed))).toEqual([true, true]);
  },
);

test.each(PERMISSION_MODES)('Shift+Tab from %s reaches bypassing only in a session that was started so', (mode) => {
  expect(modesAfter(mode, false)).not.toContain('bypassPermissions');
  expect(modesAfter(mode, true)).toContain('bypassPermissions');
});

test('the flags for what can change later become the session’s own', () => {
  const flags = ['--add-dir', 'api', '--model', 'haiku', '--effort=low', '--dangerously-skip-permissions', '--ide'];
  expect(parseFlags(flags)).toEqual({
    fields: { model: 'haiku', effort: 'low', permissionMode: 'bypassPermissions' },
    args: ['--add-dir', 'api', '--ide'],
  });
});

const asked = { type: 'asked', question: { id: 'q' } };
const failed = { type: 'turn-ended', reply: { outcome: 'failed', text: 'API Error' } };

test.each([
  ['a prompt outranks a turn', [...userSays('Go'), asked], 'waiting'],
  ['a prompt dies with its process', [...userSays('Go'), asked, { type: 'process-ended' }], 'idle'],
  ['work outlasts its turn', [...userSays('Go'), { type: 'busy', busy: true }, ...claudeSays('Launched.')], 'working'],
  ['a thread awaits its report', [{ type: 'awaiting-report', awaiting: true }], 'working'],
  ['a failure outlasts its process', [...userSays('Go'), failed, { type: 'process-ended' }], 'failed'],
  ['a good turn ends a failure', [...userSays('Go'), failed, ...userSays('Again'), ...claudeSays('Done.')], 'idle'],
])('status: %s', (_, events, status) => {
  expect(statusOf(stateAfter(events))).toBe(status);
});
