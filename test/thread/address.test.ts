import { expect, test } from 'vitest';
import { addressOf, resolveAddress } from '../../src/thread/address.ts';

const sessions = ['api server', 'Docs', 'docs', 'fix [ci]', 'me@home'].map((name, index) => ({
  id: `id${index}`,
  name,
}));
const resolve = (to: string) => resolveAddress(to, sessions).map(({ name }) => name);

test.each([
  'api server',
  'API Server',
  ' api server ',
  'api-server',
  'ａｐｉ server',
  'api\u200b server',
  'api server [3fa9c1]',
  'id0',
])('%j names the session', (to) => expect(resolve(to)).toEqual(['api server']));

test('the closest match wins, and a tie gives all', () => {
  expect(resolve('docs')).toEqual(['docs']);
  expect(resolve('DOCS')).toEqual(['Docs', 'docs']);
  expect(resolve('FIX [CI]')).toEqual(['fix [ci]']);
});

test('a stranger names nobody', () => {
  expect(['', 'api', 'researcher'].flatMap(resolve)).toEqual([]);
});

test('a name that Claude Code rejects as an address gives way to the id', () => {
  expect(sessions.map(addressOf)).toEqual(['api server', 'Docs', 'docs', 'fix [ci]', 'id4']);
});
