import { expect, test } from 'vitest';
import { linkAsThread, linkUnder } from '../../src/thread/membership.ts';
import type { Member } from '../../src/thread/types.ts';

const member = (name: string, rest: Partial<Member> = {}): Member => ({
  id: name,
  name,
  group: '/shop',
  thread: null,
  ...rest,
});
const lead = member('lead', { thread: { role: 'thread', ask: false } });
const api = member('api', { thread: { role: 'sub', thread: 'lead' } });

test('a new thread asks, and an old one keeps its choice unless given another', () => {
  expect(linkAsThread(member('plain'))).toEqual({ role: 'thread', ask: true });
  expect(linkAsThread(lead)).toEqual({ role: 'thread', ask: false });
  expect(linkAsThread(lead, true)).toEqual({ role: 'thread', ask: true });
});

test('a session of the group joins, and joining again changes nothing', () => {
  expect(linkUnder(lead, member('docs'))).toEqual({ role: 'sub', thread: 'lead' });
  expect(linkUnder(lead, api)).toEqual(api.thread);
});

test.each([
  ["Threads don't nest: api is a sub-thread", () => linkAsThread(api)],
  ["Threads don't nest: api is a sub-thread", () => linkUnder(api, member('docs'))],
  ["Threads don't nest: lead is a thread", () => linkUnder(member('other'), lead)],
  ['one thread at most', () => linkUnder(member('other'), api)],
  ['same folder group: far is in /infra', () => linkUnder(lead, member('far', { group: '/infra' }))],
  ['its own sub-thread', () => linkUnder(lead, lead)],
])('a refusal names its rule: %s', (rule, attempt) => {
  expect(attempt).toThrow(rule);
});
