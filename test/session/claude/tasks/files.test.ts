import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../../../../src/demo/sandbox.ts';
import { runFiles, taskFiles } from '../../../../src/session/claude/tasks/files.ts';

const { readConversation, readLastCall, readReport, readResult } = runFiles;
const FOLDER = 'subagents/workflows/wf_1';
const agent = { agentId: 'a1' };
const jsonl = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const says = (type, content) => ({ parentUuid: null, uuid: 'any', type, message: { content } });

function runWithFiles(files) {
  const root = mkdtempSync(join(tmpdir(), 'mullion-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeFiles(root, files);
  return { taskId: 'w1', runId: 'wf_1', transcriptDir: join(root, FOLDER), outputFile: join(root, 'w1.output') };
}

test('a conversation is read on from where it was left, and never in the middle of a line', async () => {
  const prompt = says('user', '[Workflow harness — computed task] The text follows:\n  Check it\n    twice');
  const call = says('assistant', [{ type: 'tool_use', id: 't', name: 'Bash', input: { command: 'ls' } }]);
  const reply = jsonl(says('assistant', [{ type: 'text', text: 'Fine ✓' }]));
  const request = says('user', '[Workflow harness — user request] The user said:\n  Review it');
  const start = jsonl(request, prompt, { type: 'attachment' }, call) + reply.slice(0, 20);
  const run = runWithFiles({ [`${FOLDER}/agent-a1.jsonl`]: start });

  const { value } = await readConversation(run, agent, 0);
  expect(value.entries).toEqual([
    { kind: 'prompt', text: 'Check it\n  twice' },
    { kind: 'call', name: 'Bash', text: 'ls' },
  ]);
  appendFileSync(join(run.transcriptDir, 'agent-a1.jsonl'), reply.slice(20));
  expect((await readConversation(run, agent, value.next)).value.entries).toEqual([{ kind: 'text', text: 'Fine ✓' }]);
});

test("an agent's last call is read from the end of its conversation, however long that is", async () => {
  const call = (name, input) => says('assistant', [{ type: 'tool_use', id: 't', name, input }]);
  const records = [call('Bash', { command: 'ls' }), says('user', 'é'.repeat(1e6)), call('Read', { file_path: '/p/a' })];
  const run = runWithFiles({ [`${FOLDER}/agent-a1.jsonl`]: jsonl(...records) });
  expect(await readLastCall(run, agent, '/p')).toEqual({ lastTool: 'Read', lastToolSummary: 'a' });
  expect(await readLastCall(run, { agentId: 'gone' }, '/p')).toBeUndefined();
});

test('files that are gone, or have changed shape, say so', async () => {
  const readAll = (run) => Promise.all([readConversation(run, agent, 0), readResult(run, agent), readReport(run)]);
  const reshaped = runWithFiles({
    [`${FOLDER}/agent-a1.jsonl`]: jsonl({ role: 'user' }),
    [`${FOLDER}/journal.jsonl`]: 'not JSON\n',
    'workflows/wf_1.json': '{"logs": 3}',
  });
  const problems = (text) => Array(3).fill({ problem: expect.stringContaining(text) });
  expect(await readAll(runWithFiles({}))).toEqual(problems('has no file'));
  expect(await readAll(reshaped)).toEqual(problems('known form'));
  expect(await readAll({})).toEqual(problems('has not said'));
});

test('a run never shows the report of the launch that resumed it', async () => {
  const later = { 'workflows/wf_1.json': JSON.stringify({ taskId: 'w2', result: 'later', logs: [] }) };
  const own = { 'w1.output': JSON.stringify({ result: { a: 1 }, logs: ['mine'] }) };
  expect(await readReport(runWithFiles(later))).toEqual({ problem: expect.stringContaining('another launch') });
  expect(await readReport(runWithFiles({ ...later, ...own }))).toEqual({
    value: { result: '{\n  "a": 1\n}', logs: ['mine'] },
  });
});

test("an agent's whole result comes from the run's journal", async () => {
  const results = ['a1', 'a2'].map((agentId) => ({ type: 'result', agentId, result: `from ${agentId}` }));
  const run = runWithFiles({ [`${FOLDER}/journal.jsonl`]: jsonl(...results) });
  expect(await readResult(run, agent)).toEqual({ value: 'from a1' });
});

test("a command's output is read from its end", async () => {
  expect(await taskFiles.readOutput(runWithFiles({ 'w1.output': 'first\nlast\n' }), 5)).toEqual({ value: '…last\n' });
});
