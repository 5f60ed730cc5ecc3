import { describe, expect, test } from 'vitest';
import { askerOf } from '../../../../src/session/claude/tasks/translate.ts';
import { statusOf, summarize } from '../../../../src/session/summary.ts';
import { foldEvents } from '../../../support/session.ts';
import { recording, replay, runsIn, statesOf } from '../../../workflow/runs.ts';

const review = recording('review');
const isEnding = ({ subtype }) => subtype === 'task_updated' || subtype === 'task_notification';
const firstTree = review.findIndex((message) => message.workflow_progress);
const launched = replay(review.slice(0, firstTree)).state;
const { task_id } = review[firstTree];
const system = (subtype, fields) => ({ type: 'system', subtype, task_id, ...fields });
const tree = (...rows) => system('task_progress', { workflow_progress: rows.map(agent) });
const agent = (row) => ({ type: 'workflow_agent', index: 1, ...row });
const runAfter = (...messages) => replay(messages, launched).runs[0];
const without = (messages, ...fields) =>
  JSON.parse(JSON.stringify(messages, (key, value) => (fields.includes(key) ? undefined : value)));

const REVIEWED = ['bugs done', 'style done', 'docs failed', 'speed done', 'judge done'];

describe('recorded runs', () => {
  test('a run is completed even when an agent failed, and keeps what a resume names', () => {
    const [run] = replay(review).runs;
    expect(run).toMatchObject({ name: 'review', status: 'completed', runId: 'wf_dba80a9f-6f5', tokens: 4804 });
    expect(run.scriptPath).toMatch(/review-wf_dba80a9f-6f5\.js$/);
    expect(run.phases.map(({ title }) => title)).toEqual(['Scan', 'Judge', 'Never reached']);
    expect(statesOf(run)).toEqual(REVIEWED);
    expect(run.counts).toEqual({ queued: 0, running: 0, done: 4, failed: 1, stopped: 0 });
  });

  test('queued is a start with no start time', () => {
    const run = runAfter(review[firstTree]);
    expect(statesOf(run)).toEqual(['bugs running', 'style queued', 'docs queued', 'speed queued']);
    expect(run.counts.queued).toBe(3);
  });

  test('a tick without a tree leaves the tree standing, and counts tokens and tool calls', () => {
    const run = runAfter(...review.slice(firstTree, firstTree + 3));
    expect(run.agents).toHaveLength(4);
    expect(run.agents[0].toolCalls).toBe(1);
    expect(run.tokens).toBe(1201);
  });

  test('a resume is a second run with the same runId, and the first stays as it was', () => {
    const messages = recording('stop-resume');
    const [stopped] = replay(messages.slice(0, messages.findIndex(isEnding) + 2)).runs;
    const [first, second] = replay(messages).runs;
    expect(first).toEqual(stopped);
    expect([first.status, ...statesOf(first)]).toEqual(['stopped', 'quick done', 'slow stopped']);
    expect(second).toMatchObject({ status: 'completed', runId: first.runId, args: { target: 'src' } });
    expect(second.script).toBe(first.script);
    expect(second.agents.map(({ cached }) => cached)).toEqual([true, undefined]);
  });

  test('an agent cut off by an interrupt is stopped, not failed', () => {
    const [run] = replay(recording('interrupted')).runs;
    expect(run).toMatchObject({ status: 'stopped', counts: { failed: 0, stopped: 1 } });
  });

  test('a script that throws fails its run, with what it threw', () => {
    const [run] = replay(recording('agent-asks')).runs;
    expect(run.status).toBe('failed');
    expect(run.error).toMatch(/^Error: script gave up/);
  });

  test('a script that does not parse starts no run, and its call shows the error', () => {
    const { runs, state } = replay(recording('bad-script'));
    expect(runs).toEqual([]);
    expect(state.items.find(({ kind }) => kind === 'tool').result.outcome).toBe('failed');
  });

  test('a run with no phases that hit a rate limit is completed, with a failure', () => {
    expect(replay(recording('rate-limited')).runs).toMatchObject([
      { status: 'completed', phases: [], counts: { failed: 1 } },
    ]);
  });

  test('two runs at once each have a pill, which goes when its own run ends', () => {
    const messages = recording('two-at-once');
    const pillsAfter = (count) => summarize(replay(messages.slice(0, count)).state).pills.map(({ name }) => name);
    const end = messages.findIndex(isEnding);
    expect([pillsAfter(end), pillsAfter(end + 1), pillsAfter(Infinity)]).toEqual([['lint', 'audit'], ['audit'], []]);
  });

  test('a dead process stops its run, and the late word from the next process changes nothing', () => {
    const messages = recording('killed-then-resumed');
    const death = messages.findIndex(isEnding);
    const dead = foldEvents(replay(messages.slice(0, death)).state, [{ type: 'process-ended', spared: [] }]);
    expect(statesOf(runsIn(dead)[0])).toEqual(['quick done', 'slow stopped']);
    expect(summarize(dead).pills).toEqual([]);
    expect(replay(messages.slice(death), dead).runs).toEqual(runsIn(dead));
  });

  test('a paused run loses its pill to the launch that resumes it', () => {
    const messages = recording('stop-resume').flatMap((message) => {
      if (message.patch?.status === 'killed') return { ...message, patch: { status: 'paused' } };
      return message.status === 'stopped' ? [] : message;
    });
    expect(replay(messages).runs.map(({ status }) => status)).toEqual(['stopped', 'completed']);
  });

  test('the user’s /clear stops the run, and any other reset spares it', () => {
    const message = { id: 'clear', text: '/clear', origin: { kind: 'user' } };
    const sent = [
      { type: 'message-accepted', message },
      { type: 'message-started', id: 'clear' },
    ];
    expect(runsIn(foldEvents(launched, [...sent, { type: 'cleared' }]))[0].status).toBe('stopped');
    expect(runsIn(foldEvents(launched, [{ type: 'cleared' }]))[0].status).toBe('running');
  });

  test('a reader that saw only the launch and the end has every agent', () => {
    const { events, runs } = replay(review);
    const end = events.find(({ change }) => change?.kind === 'ended');
    expect(runsIn(foldEvents(launched, [end]))[0].agents).toEqual(runs[0].agents);
  });

  test('a prompt names the run and the agent that asks', () => {
    const { state } = replay([review[firstTree]], launched);
    expect(askerOf('ad0a25c2bdc347dec', state)).toBe('review › bugs');
    expect(askerOf('unknown', state)).toBeUndefined();
  });
});

describe('an older Claude Code', () => {
  test.each([
    ['no run_id, tool_use_id or names', without(review, 'run_id', 'workflow_name', 'workflowName').map(unlinked)],
    ['no task_started', review.filter(({ subtype }) => subtype !== 'task_started')],
    ['no task_updated', review.filter(({ subtype }) => subtype !== 'task_updated')],
    ['no notification', review.filter(({ subtype }) => subtype !== 'task_notification')],
    ['no launch result', without(review, 'tool_use_result')],
    ['no usage or phase indexes', without(review, 'usage', 'phaseIndex')],
  ])('with %s gives the same tree and status', (_, messages) => {
    const [run] = replay(messages).runs;
    expect(run).toMatchObject({ name: 'review', status: 'completed', tokens: 4804 });
    expect(statesOf(run)).toEqual(REVIEWED);
    expect(run.agents.map(({ phase }) => phase)).toEqual([1, 1, 1, 1, 2]);
  });

  test('that does not say why an agent ended still has it stopped with its run', () => {
    const [run] = replay(without(recording('interrupted'), 'endedWithRun')).runs;
    expect(statesOf(run)).toEqual(['quick done', 'slow stopped']);
  });

  function unlinked(message) {
    return message.type === 'system' ? { ...message, tool_use_id: undefined } : message;
  }
});

describe('changes', () => {
  const running = { label: 'bugs', state: 'progress', startedAt: 5, model: 'opus', tokens: 9 };

  test('null removes a field, and a wrong type is ignored', () => {
    const run = runAfter(tree(running), tree({ model: null, tokens: 'many', label: 7, state: ['done'] }));
    expect(run.agents).toEqual([{ index: 1, label: 'bugs', state: 'running', startedAt: 5, tokens: 9 }]);
  });

  test('rows of an unknown kind or with no index are passed over', () => {
    const workflow_progress = [null, 3, { type: 'workflow_log' }, agent({ index: 'x' }), agent(running)];
    expect(statesOf(runAfter(system('task_progress', { workflow_progress })))).toEqual(['bugs running']);
  });

  test('only what changed is an event', () => {
    const before = replay([tree(running, { ...running, index: 2 })], launched).state;
    expect(replay([tree(running, { ...running, index: 2 })], before).events).toEqual([]);
    const { events } = replay([tree(running, { ...running, index: 2, toolCalls: 4 })], before);
    expect(events.map(({ change }) => change.agents)).toEqual([[{ index: 2, toolCalls: 4 }]]);
  });

  test('a reduced tree in the notification is merged by index before the end is built', () => {
    const run = runAfter(
      tree(running, { ...running, index: 2, label: 'docs', state: 'done' }),
      system('task_updated', { patch: { status: 'completed' } }),
      system('task_notification', { status: 'completed', workflow_progress: [agent({ state: 'done' })] }),
    );
    expect(statesOf(run)).toEqual(['bugs done', 'docs done']);
  });

  test('a retry sheds the old error and does not set the clock back', () => {
    const failed = { ...running, state: 'error', error: 'Stalled', durationMs: 3 };
    const [retried] = runAfter(tree(failed), tree({ state: 'start', startedAt: 50, attempt: 2 })).agents;
    expect(retried).toEqual({ index: 1, ...running, state: 'running', attempt: 2 });
  });

  test('a remote agent, a fallback model and a skipped agent show as such', () => {
    const row = { ...running, state: 'error', skipped: true, remoteSessionId: 'r', fallbackModel: 'sonnet' };
    expect(runAfter(tree(row)).agents).toMatchObject([{ state: 'stopped', isolation: 'remote', model: 'sonnet' }]);
  });

  test('a paused run keeps its pill, which says so, until it goes on', () => {
    const { state } = replay([system('task_updated', { patch: { status: 'paused' } })], launched);
    expect(summarize(state).pills).toMatchObject([{ paused: true }]);
    const [run] = replay([system('task_updated', { patch: { status: 'running' } })], state).runs;
    expect([run.status, run.haltedAt]).toEqual(['running', undefined]);
  });
});

describe('subagents and background commands', () => {
  const subagent = recording('subagent');
  const call = { type: 'tool_use', id: 'call', name: 'Bash', input: { command: 'npm run dev' } };
  const called = { type: 'assistant', uuid: 'u', parent_tool_use_id: null, message: { content: [call] } };
  const started = (fields) => system('task_started', { tool_use_id: 'call', task_type: 'local_bash', ...fields });

  test('a subagent shows its calls while it runs, and then its report', () => {
    const live = replay(subagent.slice(0, subagent.findIndex(isEnding)));
    expect(live.tasks).toMatchObject([{ kind: 'agent', status: 'running', recent: ['Bash cat a.txt'], toolCalls: 1 }]);
    expect(askerOf(live.tasks[0].taskId, live.state)).toBe('Look around');
    expect(replay(subagent).tasks).toMatchObject([{ status: 'completed', summary: 'It says hello.', tokens: 1260 }]);
  });

  test('a resumed subagent shows its calls under the call that resumed it', () => {
    const { state, tasks } = replay(subagent);
    const [{ taskId }] = tasks;
    const first = subagent.find(({ subtype }) => subtype === 'task_started').tool_use_id;
    const resumed = [
      { ...called, message: { content: [{ ...call, name: 'SendMessage', input: { to: taskId } }] } },
      started({ task_id: taskId, task_type: 'local_agent' }),
      { ...called, parent_tool_use_id: first, agent_id: taskId },
    ];
    expect(replay(resumed, state).tasks).toMatchObject([tasks[0], { status: 'running', recent: ['Bash npm run dev'] }]);
  });

  test('a background command is a task, but not work', () => {
    const { state, tasks } = replay([called, started({ is_backgrounded: true })]);
    expect(tasks).toMatchObject([{ kind: 'command', status: 'running', description: 'npm run dev' }]);
    expect(statusOf(state)).toBe('idle');
    const killed = replay([system('task_updated', { patch: { status: 'killed' } })], state);
    expect(killed.tasks[0].status).toBe('stopped');
  });

  test("an older Claude Code names a command's output file only in words", () => {
    const content =
      'Command running in background with ID: b1. Output is being written to: /tmp/a b/b1.output. You will';
    const message = { content: [{ type: 'tool_result', tool_use_id: 'call', content }] };
    const { tasks } = replay([called, { type: 'user', message, tool_use_result: { backgroundTaskId: 'b1' } }]);
    expect(tasks).toMatchObject([{ outputFile: '/tmp/a b/b1.output' }]);
  });

  test('a slow command is a task only once it is moved to the background', () => {
    const { state, tasks } = replay([called, started({ is_backgrounded: false })]);
    expect(tasks).toEqual([]);
    const message = { content: [{ type: 'tool_result', tool_use_id: 'call', content: 'Moved' }] };
    const tool_use_result = { backgroundTaskId: task_id, backgroundOutputPath: '/out' };
    expect(replay([{ type: 'user', message, tool_use_result }], state).tasks).toMatchObject([{ outputFile: '/out' }]);
  });
});
