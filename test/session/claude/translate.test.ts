// Streams recorded from Claude Code 2.1.358, played through translate, the fold and the summary.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { translate } from '../../../src/session/claude/stream/translate.ts';
import { followReply, startReplyProgress } from '../../../src/session/reply.ts';
import { hasWorkToLose, statusOf } from '../../../src/session/summary.ts';
import { foldEvents, stateAfter, userSays } from '../../support/session.ts';

const recording = (name) =>
  readFileSync(new URL(`../../fixtures/turns/${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const accepted = ({ id, sent }) => ({
  type: 'message-accepted',
  message: { id, text: sent, origin: { kind: 'user' } },
});

/** Every state on the way, and the reply that each message got. A line with `sent` is a message of the user's. */
function play(lines, start = stateAfter()) {
  const states = [start];
  const pending = new Map();
  for (const line of lines) {
    if (line?.sent) pending.set(line, startReplyProgress(line.id));
    for (const event of line?.sent ? [accepted(line)] : translate(line, states.at(-1))) {
      const before = states.at(-1);
      states.push(foldEvents(before, [event]));
      for (const [key, progress] of pending)
        if (!progress.reply) pending.set(key, followReply(progress, event, before, states.at(-1)));
    }
  }
  const changes = (read) => states.map(read).filter((value, index, all) => index === 0 || value !== all[index - 1]);
  const replies = [...pending.values()].map(({ reply }) => reply);
  return { state: states.at(-1), changes, replies };
}

const outline = ({ items }) =>
  items.map(({ kind, tone, message, call, result, text }) =>
    call
      ? `${call.name} ${call.subject}: ${result?.outcome}`
      : `${tone ?? kind}: ${(message?.text ?? text).slice(0, 26)}`,
  );
const finished = (text) => ({ outcome: 'finished', text });

test('a turn is work from its message to its result, and keeps its thinking, text and calls in order', () => {
  const { state, changes, replies } = play(recording('permission'));
  expect(outline(state)).toEqual([
    'message: Make a file',
    'thinking: A touch will do.',
    'text: Running it.',
    'Bash touch b.txt: done',
    'text: Done.',
  ]);
  expect(changes(statusOf)).toEqual(['idle', 'working', 'idle']);
  expect(replies).toEqual([finished('Done.')]);
  expect(state.meters).toMatchObject({ model: 'claude-opus-5-6', mode: 'default', cost: 0.012 });
});

test('the context is the size of the last request, and not the sum over the turn', () => {
  const lines = recording('permission');
  const { usage } = lines.findLast(({ type }) => type === 'assistant').message;
  const last = usage.input_tokens + usage.output_tokens;
  expect(play(lines).state.meters).toMatchObject({ contextTokens: last, contextWindow: 1_000_000 });
});

test.each([
  ['as recorded', () => true],
  ['from a release with no lifecycle events', ({ type }) => type !== 'command_lifecycle'],
])('results do not map one to one to messages, %s', (_, keep) => {
  const { state, changes, replies } = play(recording('queued-and-interrupted').filter(keep));
  expect(outline(state)).toEqual([
    'message: First',
    expect.stringMatching(/^Bash .*: done/),
    'message: Joins the running turn',
    'text: First done.',
    'message: Long',
    expect.stringContaining('text: word word'),
    'info: Interrupted',
    'message: Waits in the queue',
    'text: Noted.',
  ]);
  expect(replies).toEqual([
    finished('First done.'),
    finished('First done.'),
    { outcome: 'stopped', text: expect.stringContaining('word word') },
    finished('Noted.'),
  ]);
  expect(changes(statusOf)).not.toContain('failed');
});

test('an interrupt at a prompt stops the call, and is no failure', () => {
  const { state, replies } = play(recording('prompt-cancelled'));
  expect(outline(state).slice(-2)).toEqual([expect.stringMatching(/^Edit .*a\.txt: stopped/), 'info: Interrupted']);
  expect([statusOf(state), replies]).toEqual(['idle', [{ outcome: 'stopped', text: '' }]]);
});

test('an API error is a failure though its result says success, and is shown once', () => {
  const { state, changes, replies } = play(recording('api-errors'));
  expect(changes(statusOf)).toEqual(['idle', 'working', 'failed']);
  expect(changes(({ activity }) => activity)).toEqual([undefined, expect.stringMatching(/^Retrying, 1 of/), undefined]);
  expect(replies.map(({ outcome }) => outcome)).toEqual(['failed', 'failed']);
  expect(state.failure).toBe('API Error: 400 Bad request');
  expect(outline(state).filter((line) => line.includes('API Error'))).toEqual([
    'error: API Error: 529 Overloaded.',
    'error: API Error: 400 Bad request',
  ]);
});

test('a missing login says what to do', () => {
  expect(play(recording('not-logged-in')).state.failure).toMatch(/^Not logged in\. Type \/login/);
});

test("after /clear the id to resume is the next init's, and the cost goes on adding up", () => {
  const lines = recording('clear-and-compact');
  const { state, changes } = play(lines);
  const inits = lines.filter(({ subtype }) => subtype === 'init').map(({ session_id }) => session_id);
  expect(changes(({ info }) => info.conversation)).toEqual([null, inits[0], null, inits.at(-1)]);
  expect(state.info.conversation).not.toBe(lines.find(({ type }) => type === 'conversation_reset').new_conversation_id);
  expect(outline(state).filter((line) => !line.startsWith('message'))).toEqual([
    'text: Noted.',
    'info: Conversation compacted',
    'info: Conversation cleared',
    'text: Noted.',
  ]);
  expect(state.meters.cost).toBeCloseTo(0.024, 6);
});

test('a release that gives only running totals adds up to the same cost', () => {
  const lines = recording('clear-and-compact').map((line) => ({ ...line, model_usage_since_last_result: undefined }));
  expect(play(lines).state.meters.cost).toBeCloseTo(0.024, 6);
});

test('the empty result that can open a resume is the reply to no message', () => {
  const lines = recording('resumed');
  const sentFirst = [...lines.filter(({ sent }) => sent), ...lines.filter(({ sent }) => !sent)];
  const { changes, replies } = play(sentFirst);
  expect(replies).toEqual([finished('Noted.')]);
  expect(changes(statusOf)).toEqual(['idle', 'working', 'idle']);
});

test('the mode that accepting a plan sets is the one to start in next time', () => {
  const { state, changes } = play(recording('plan'), stateAfter([], { permissionMode: 'plan' }));
  expect(changes(({ meters }) => meters.mode)).toEqual([undefined, 'plan', 'default']);
  expect(state.info.permissionMode).toBe('default');
});

test('the task tools keep the checklist', () => {
  const { changes } = play(recording('tasks'));
  expect(changes(({ checklist }) => checklist.map(({ status }) => status).join())).toEqual([
    '',
    'pending',
    'completed',
  ]);
});

test('a background command or a schedule leaves the session idle, with work to lose', () => {
  const background = (tasks) => ({ type: 'system', subtype: 'background_tasks_changed', tasks });
  const wakeUp = { type: 'tool_use', id: 'call', name: 'ScheduleWakeup', input: {} };
  const interrupted = [
    { type: 'assistant', message: { content: [wakeUp] } },
    { type: 'result', terminal_reason: 'aborted_streaming' },
  ];
  const verdict = (lines) => [statusOf, hasWorkToLose].map((read) => read(play(lines).state));
  expect(verdict([background([{}])])).toEqual(['idle', true]);
  expect(verdict([background([{}]), background([])])).toEqual(['idle', false]);
  expect(verdict([background([{ ambient: true }])])).toEqual(['idle', false]);
  expect(verdict(interrupted)).toEqual(['idle', true]);
});

test('only a rejected rate limit that nothing pays past is a plan limit', () => {
  const limitAfter = (info) => play([{ type: 'rate_limit_event', rate_limit_info: info }]).state.limitResetsAt;
  expect(limitAfter({ status: 'rejected', resetsAt: 90 })).toBe(90_000);
  expect(limitAfter({ status: 'allowed_warning', resetsAt: 90 })).toBeUndefined();
  expect(limitAfter({ status: 'rejected', resetsAt: 90, isUsingOverage: true })).toBeUndefined();
});

test("unknown messages and a subagent's change nothing, and an unknown block costs only itself", () => {
  const start = stateAfter(userSays('Hi'));
  const content = [{ type: 'hologram' }, { type: 'text', text: 'Kept.' }];
  const ignored = [
    null,
    7,
    { type: 'from_the_future' },
    { type: 'system', subtype: 'from_the_future' },
    { type: 'assistant' },
    { type: 'assistant', parent_tool_use_id: 'call', message: { content } },
  ];
  expect(play(ignored, start).state).toBe(start);
  expect(outline(play([{ type: 'assistant', message: { content, usage: 'new' } }]).state)).toEqual(['text: Kept.']);
});

test('a refusal by the model and a full disk are warnings', () => {
  const { state } = play([
    { type: 'system', subtype: 'model_refusal_no_fallback', content: 'Declined.' },
    { type: 'system', subtype: 'session_writes_lost', error_code: 'ENOSPC', lost: ['transcript'] },
  ]);
  expect(outline(state)).toEqual(['warning: Declined.', 'warning: Claude Code could not save']);
});

const system = (subtype, fields) => ({ type: 'system', subtype, ...fields });
const noticesOf = (...lines) => play(lines).state.items.map(({ text }) => text);

test("a fallback after a refusal changes the session's model, unless it was a subagent's", () => {
  const fallback = (scope) => system('model_refusal_fallback', { content: 'Switched.', fallback_model: 'opus', scope });
  const modelAfter = (scope) => play([fallback(scope)]).state.meters.model;
  expect(['session', undefined, 'local'].map(modelAfter)).toEqual(['opus', 'opus', undefined]);
});

test('a plan limit that is near, or paid past, is said once', () => {
  const limit = (info) => ({ type: 'rate_limit_event', rate_limit_info: { resetsAt: 90, ...info } });
  const near = [0.3, 0.75, 0.76, 0.92].map((utilization) => limit({ status: 'allowed_warning', utilization }));
  const past = limit({ status: 'rejected', isUsingOverage: true });
  expect(noticesOf(...near, past, past)).toEqual([
    expect.stringMatching(/^A plan limit is at least 70% used\. It resets on .*\d\d:\d\d/),
    expect.stringContaining('at least 90% used'),
    expect.stringContaining('now draws on extra usage'),
  ]);
});

test('a retry that waits for a plan limit says until when, and is over at the first token', () => {
  const { changes, state } = play([
    system('api_retry', { attempt: 1, max_retries: 300, error_status: 429, usage_limit: { resets_at: 90 } }),
    { type: 'stream_event', event: { delta: { text: 'Back' } } },
  ]);
  const waiting = expect.stringMatching(/^Waiting for a plan limit to reset on .*\d\d:\d\d/);
  expect(changes(({ activity }) => activity)).toEqual([undefined, waiting, undefined]);
  expect(state.stream.text).toBe('Back');
});

test('a notification shows once a turn, unless it is slight or repeats a failed hook', () => {
  const notification = (key, priority) => system('notification', { key, priority, text: `${key} · ctrl+o to see` });
  const shown = notification('Fast mode is off', 'immediate');
  const unshown = [notification('tip', 'low'), notification('stop-hook-error', 'immediate')];
  expect(noticesOf(system('init', { session_id: 'one' }), shown, shown, ...unshown)).toEqual(['Fast mode is off']);
});

test('a hook that ends the turn says why', () => {
  const output = JSON.stringify({ continue: false, stopReason: 'Over budget' });
  expect(noticesOf(system('hook_response', { hook_name: 'PostToolUse:Bash', outcome: 'success', output }))).toEqual([
    'The PostToolUse:Bash hook stopped Claude: Over budget',
  ]);
});

test("a failure's reason is its errors, and not Claude's last words", () => {
  const result = { type: 'result', is_error: true, result: 'Done.', errors: ['Auto mode could not check Bash.'] };
  expect(play([result]).state.failure).toBe('Auto mode could not check Bash.');
});

test('a task that is given a new subject keeps its place and its status', () => {
  const call = { type: 'tool_use', id: 'call', name: 'TaskUpdate', input: { taskId: '1', subject: 'Reworded' } };
  const { checklist } = play([
    ...recording('tasks'),
    { type: 'assistant', message: { content: [call] } },
    {
      type: 'user',
      message: { content: [{ type: 'tool_result', tool_use_id: 'call' }] },
      tool_use_result: { success: true, taskId: '1', updatedFields: ['subject'] },
    },
  ]).state;
  expect(checklist).toEqual([{ id: '1', subject: 'Reworded', status: 'completed' }]);
});
