#!/usr/bin/env node
// Stands in for Claude Code, which stops a run at 1,000 agents. For a message that is a number, it plays a run of
// that many, in the shape of the recordings in test/fixtures/workflows: the whole tree, at every update.
import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const UPDATES = 300;
const UPDATE_EVERY_MS = 50;
const AT_ONCE = 16;

const session_id = randomUUID();
const task = { task_id: 'wbench', tool_use_id: 'toolu_bench' };
const write = (message) => process.stdout.write(`${JSON.stringify({ uuid: randomUUID(), session_id, ...message })}\n`);
const system = (subtype, fields) => write({ type: 'system', subtype, ...fields });

for await (const line of createInterface({ input: process.stdin })) {
  const { type, request_id, message, uuid } = JSON.parse(line);
  if (type === 'control_request')
    write({ type: 'control_response', response: { subtype: 'success', request_id, response: {} } });
  if (type === 'user') void play(Number(/\d+/.exec(JSON.stringify(message.content))?.[0]), uuid);
}

async function play(count, uuid) {
  launch(uuid);
  const queuedAt = Date.now();
  const agents = Array.from({ length: count }, (_, at) => ({
    ...{ type: 'workflow_agent', index: at + 1, label: `file-${at + 1}`, phaseIndex: 1, phaseTitle: 'Apply' },
    ...{ model: 'claude-opus-5-6', state: 'start', queuedAt, promptPreview: `Migrate src/file-${at + 1}.ts` },
  }));
  for (let update = 0; update <= UPDATES; update++) {
    const done = Math.floor((count * update) / UPDATES);
    for (const agent of agents.slice(0, done + AT_ONCE)) advance(agent, agent.index <= done);
    const usage = { total_tokens: done * 1200, tool_uses: done };
    const workflow_progress = [{ type: 'workflow_phase', index: 1, title: 'Apply' }, ...agents];
    system('task_progress', { ...task, usage, workflow_progress });
    await sleep(UPDATE_EVERY_MS);
  }
  system('task_updated', { ...task, patch: { status: 'completed' } });
  system('task_notification', { ...task, status: 'completed' });
}

function launch(uuid) {
  const content = (type, block) => write({ type, parent_tool_use_id: null, message: { content: [block] } });
  system('init', {});
  content('assistant', { type: 'tool_use', id: task.tool_use_id, name: 'Workflow', input: { script: '// Played.' } });
  system('task_started', { ...task, task_type: 'local_workflow', workflow_name: 'migrate' });
  content('user', { type: 'tool_result', tool_use_id: task.tool_use_id, content: 'Launched.' });
  write({ type: 'result', subtype: 'success', is_error: false, result: '', user_message_uuids: [uuid] });
}

function advance(agent, isDone) {
  if (agent.state === 'done') return;
  const now = Date.now();
  agent.startedAt ??= now;
  const activity = { lastToolName: 'Edit', lastToolSummary: `src/${agent.label}.ts`, tokens: 1200, toolCalls: 1 };
  Object.assign(agent, activity, { state: 'progress', agentId: `a${agent.index}`, attempt: 1, lastProgressAt: now });
  if (isDone) Object.assign(agent, { state: 'done', durationMs: now - agent.startedAt, resultPreview: 'Migrated.' });
}
