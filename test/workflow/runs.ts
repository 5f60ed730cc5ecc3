// Runs for tests: replayed from recordings of the real Claude Code, or made up.
import { readFileSync } from 'node:fs';
import { translate } from '../../src/session/claude/stream/translate.ts';
import { translateTask } from '../../src/session/claude/tasks/translate.ts';
import { foldRun } from '../../src/workflow/run.ts';
import { foldEvents, START, stateAfter } from '../support/session.ts';

export const recording = (name) =>
  readFileSync(new URL(`../fixtures/workflows/${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Feeds messages through the translation and the fold, as the server does. Events go through JSON, as on disk. */
export function replay(messages, from = stateAfter()) {
  const events = [];
  let state = from;
  for (const message of messages) {
    const at = Date.parse(message.written_at ?? message.timestamp) || START;
    for (const step of [translate, translateTask]) {
      const made = JSON.parse(JSON.stringify(step(message, state).map((event) => ({ ...event, at }))));
      events.push(...made);
      state = foldEvents(state, made);
    }
  }
  return { state, events, runs: runsIn(state), tasks: state.items.flatMap((item) => item.task ?? []) };
}

export const runsIn = (state) => state.items.flatMap((item) => item.run ?? []);

export const statesOf = (run) => run.agents.map(({ label, state }) => `${label} ${state}`);

/** A run that began at `START`. Its agents are numbered in order. */
export function runWith(agents, { status, at = START + 72_000, ...facts } = {}) {
  const launch = { kind: 'launched', facts: { name: 'review', taskId: 'w1', phases: [], tokens: 0, ...facts } };
  const numbered = agents.map((agent, position) => ({ index: position + 1, ...agent }));
  return foldRun(foldRun(undefined, launch, START), { kind: 'updated', status, agents: numbered }, at);
}

export const phases = (...titles) => titles.map((title, position) => ({ index: position + 1, title }));

/** A run part of the way through many agents, a second apart, of which one has failed. */
export function bigRun(count, facts = {}) {
  const finished = Math.floor(count * 0.7);
  const agents = Array.from({ length: count }, (_, position) => {
    const agent = { label: `file-${position + 1}`, phase: 1, model: 'haiku', queuedAt: START };
    const started = { ...agent, startedAt: START + position * 1000, tokens: 1200, toolCalls: 2 };
    if (position === 16) return { ...started, state: 'failed', durationMs: 9000, error: 'API Error: 529 Overloaded' };
    if (position < finished) return { ...started, state: 'done', durationMs: 4000 };
    return position < finished + 3 ? { ...started, state: 'running', lastTool: 'Edit' } : agent;
  });
  return runWith(agents, { name: 'migrate', phases: phases('Apply', 'Verify'), tokens: count * 840, ...facts });
}
