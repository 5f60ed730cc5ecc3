import { expect, test } from 'vitest';
import { calledServer, mustStayAwake } from '../../src/session/claude/sleep.ts';

const SERVERS = [
  { name: 'my.browser', isLocal: true },
  { name: 'tracker', isLocal: false },
];
const END_HOOK = { event: 'SessionEnd', type: 'command' };

const claude = ({ hooks = [], managedOnly = false, sources = [] } = {}) => ({
  hooks: async () => ({ hooks, policy: { managedOnly } }),
  settings: async () => ({ sources }),
  mcpServers: async () => SERVERS,
});

test.each([
  ['mcp__my_browser__click', {}, true],
  ['mcp__tracker__search', { server: 'my.browser' }, false],
  ['mcp__unlisted__run', {}, true],
  ['ReadMcpResourceTool', { server: 'my.browser' }, true],
  ['ReadMcpResourceTool', { server: 'tracker' }, false],
])('after a call of %s with %j, staying awake is %s', async (name, input, expected) => {
  expect(await mustStayAwake(claude(), [calledServer(name, input)])).toBe(expected);
});

test.each([
  ['no hook', {}, false],
  ['another hook', { hooks: [{ event: 'Stop', type: 'command' }] }, false],
  ['a SessionEnd hook', { hooks: [END_HOOK] }, true],
  ['one that is disabled', { hooks: [{ ...END_HOOK, disabled: true }] }, false],
  ['a managed one', { sources: [{ source: 'policySettings', settings: { hooks: { SessionEnd: [{}] } } }] }, true],
  ['hooks that are not listed', { managedOnly: true }, true],
  ['a listing of an unknown shape', { hooks: 'many' }, true],
])('whether a session with %s stays awake', async (_, facts, expected) => {
  expect(await mustStayAwake(claude(facts), [])).toBe(expected);
});

test('a Claude Code that lacks the request stays awake', async () => {
  const hooks = () => Promise.reject(new Error('Unsupported control request'));
  expect(await mustStayAwake({ ...claude(), hooks }, [])).toBe(true);
});
