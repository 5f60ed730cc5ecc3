import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../../../../src/demo/sandbox.ts';
import { conversations } from '../../../../src/session/claude/conversations/index.ts';

const entry = (type, content, more = {}) =>
  JSON.stringify({ parentUuid: null, uuid: 'any', type, message: { content }, ...more });
const CALL = entry('assistant', [{ type: 'tool_use', id: 't1', name: 'Bash', input: {} }]);
const REPLY = entry('assistant', [{ type: 'text', text: 'Your call.' }], { uuid: 'reply', isSidechain: false });
const STAMP = '["assistant","Your call.",[],"t1"]';

function endOf(lines, conversation = 'one') {
  const HOME = mkdtempSync(join(tmpdir(), 'mullion-'));
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  writeFiles(HOME, { '.claude/projects/shop/one.jsonl': lines.join('\n') });
  return conversations.find({ HOME }, conversation)?.readEnd();
}

test('only what the main conversation said counts', () => {
  const end = endOf([
    CALL,
    REPLY,
    entry('user', 'A reminder', { isMeta: true }),
    entry('assistant', 'A subagent', { isSidechain: true }),
    '{"type":"last-prompt","leafUuid":"later"}',
    '{"type":"user","message":{"content":"half a li',
  ]);
  expect([end.stamp, end.includes('reply'), end.includes('later')]).toEqual([STAMP, true, false]);
});

test('the newest tool call is found far from the end', () => {
  expect(endOf([CALL, entry('user', 'x'.repeat(5_000_000)), REPLY]).stamp).toBe(STAMP);
});

test('a conversation that is missing or empty has no end', () => {
  expect(endOf([CALL], 'other')).toBeUndefined();
  expect(endOf([])).toBeUndefined();
});
