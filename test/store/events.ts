import * as fc from 'fast-check';
import { gateOf, RELEASE, ROLLBACK } from '../gate/samples.ts';

const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\n', '\u2028', '\ud800', ',"crc":1}', '\ufeff'));
const id = fc.nat(40).map(String);
const event = (type, fields = {}) => fc.record({ type: fc.constant(type), ...fields }, { noNullPrototype: true });
const outcome = fc.constantFrom('finished', 'failed', 'stopped');
const agent = fc.record({ index: fc.nat(4), state: fc.constantFrom('queued', 'running', 'done'), label: text });
const launch = { kind: 'launched', facts: { name: 'review', taskId: 'w1', phases: [], tokens: 0 } };

/** Events in any order, sensible or not. Ids of tools and messages are made unique by `withFreshIds`. */
const anyEvent = fc.oneof(
  { weight: 8, arbitrary: event('said', { kind: fc.constantFrom('text', 'thinking'), text }) },
  { weight: 3, arbitrary: event('tool-called', { call: fc.constant({ name: 'Bash', subject: 'ls', details: [] }) }) },
  event('tool-finished', {
    id,
    result: fc.record({ outcome: fc.constant('done'), text: fc.oneof(text, fc.constant('long '.repeat(2000))) }),
  }),
  event('run-changed', { id, change: fc.constant(launch) }),
  event('run-changed', { id, change: fc.record({ kind: fc.constant('updated'), agents: fc.array(agent) }) }),
  event('delta', { kind: fc.constant('text'), text }),
  event('message-accepted', { text }),
  ...['message-started', 'message-withdrawn', 'message-lost'].map((type) => event(type, { id })),
  event('gate-changed', {
    change: fc.oneof(
      event('armed', { gate: fc.constantFrom(gateOf(RELEASE), gateOf(ROLLBACK)) }),
      ...['turn-ended', 'answered', 'cut-off'].map((type) => event(type)),
    ),
  }),
  event('metered', { patch: fc.record({ contextTokens: fc.option(fc.double(), { nil: undefined }) }) }),
  event('configured', { patch: fc.record({ model: text }) }),
  event('renamed', { name: text }),
  event('turn-ended', { reply: fc.record({ outcome, text }) }),
  event('process-ended', { failure: fc.option(text, { nil: undefined }) }),
  event('turn-started'),
);

/** An event that names an id means the tool call or the message so many back. */
function withFreshIds(events) {
  const made = { tool: [], message: [] };
  return events.map((each, index) => {
    const ids = each.type.startsWith('message') ? made.message : made.tool;
    if (each.id) return { ...each, id: ids.at(-1 - (each.id % ids.length)) ?? 'unknown' };
    if (each.type !== 'tool-called' && each.type !== 'message-accepted') return each;
    const id = `id-${index}`;
    ids.push(id);
    if (each.type === 'tool-called') return { ...each, id };
    return { type: each.type, message: { id, text: each.text, literal: false, origin: { kind: 'user' } } };
  });
}

export const histories = (maxLength) => fc.array(anyEvent, { maxLength, size: 'max' }).map(withFreshIds);
