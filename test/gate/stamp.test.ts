import { expect, test } from 'vitest';
import { stampOf, stillEndsAt } from '../../src/gate/stamp.ts';

const said = (role, text, ...toolIds) => ({ role, text, toolIds });
const AT_GATE = [said('user', 'go'), said('assistant', '', 't1'), said('user', '', 't1'), said('assistant', 'Choose.')];

test('a stamp is the last message and the newest tool call', () => {
  expect(stampOf(AT_GATE)).toBe('["assistant","Choose.",[],"t1"]');
  expect(stampOf(AT_GATE.slice(0, 3))).toBe('["user","",["t1"],"t1"]');
  expect(stampOf(AT_GATE.slice(0, 1))).toBe('["user","go",[],null]');
  expect(stampOf([])).toBeUndefined();
});

test('the lines around an interrupted turn do not count', () => {
  const around = [
    said('user', '[Request interrupted by user for tool use]'),
    said('assistant', 'No response requested.'),
  ];
  expect(stampOf([...AT_GATE, ...around])).toBe(stampOf(AT_GATE));
});

test('a conversation that comes to rest on the same words has another stamp', () => {
  expect(stampOf([...AT_GATE, said('assistant', '', 't2'), said('assistant', 'Choose.')])).not.toBe(stampOf(AT_GATE));
});

const command = { ...said('user', '<command-name>/model</command-name>'), isLocal: true };
const own = { ...said('user', 'The output of ls'), id: 'own' };

test.each([
  ['nothing', [], true],
  ['a command, and a message of the session’s own', [command, own, command], true],
  ['a message from elsewhere', [said('user', 'Something else'), own], false],
  ['a reply', [own, said('assistant', 'Done.')], false],
])('whether a conversation rests at its stamp after %s', (_, later, rests) => {
  expect(stillEndsAt([...AT_GATE, ...later], stampOf(AT_GATE), ['own'])).toBe(rests);
  expect(stillEndsAt([...AT_GATE, command, ...later], stampOf([...AT_GATE, command]), ['own'])).toBe(rests);
});
