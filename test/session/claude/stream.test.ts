import { readdirSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isOpen } from '../../../src/session/items.ts';
import { transcriptText } from '../../../src/session/plain.ts';
import { summarize } from '../../../src/session/summary.ts';
import { SEED } from '../../drills/support/seed.ts';
import { foldEvents, START, stateAfter } from '../../support/session.ts';
import { recording, replay } from '../../workflow/runs.ts';

const RECORDINGS = readdirSync(new URL('../../fixtures/workflows', import.meta.url))
  .filter((name) => name.endsWith('.jsonl'))
  .map((name) => recording(name.replace('.jsonl', '')));

const oddValue = fc.oneof(fc.jsonValue(), fc.constantFrom(undefined, -1, 1e308, 0.5, '', '__proto__', 'constructor'));
const change = fc.record({ kind: fc.constantFrom('field', 'field', 'drop', 'repeat'), at: fc.nat(), value: oddValue });

/** Every `[holder, key]` in a value. */
const fieldsOf = (value) =>
  Object.entries(Object(value) === value ? value : {}).flatMap(([key, inner]) => [[value, key], ...fieldsOf(inner)]);

function spoil(messages, { kind, at, value }) {
  const fields = messages.flatMap(fieldsOf);
  const [holder, key] = fields[at % fields.length] ?? [{}];
  if (kind === 'field') return Reflect.set(holder, key, structuredClone(value));
  const index = at % messages.length;
  return kind === 'drop' ? messages.splice(index, 1) : messages.push(...messages.slice(index, index + 1));
}

test('a stream with fields reshaped, and messages lost or repeated, folds, prints and comes to an end', {
  tags: 'slow',
}, async () => {
  const property = fc.property(
    fc.nat(RECORDINGS.length - 1),
    fc.array(change, { maxLength: 40, size: 'max' }),
    (index, changes) => {
      const messages = structuredClone(RECORDINGS[index]);
      for (const each of changes) spoil(messages, each);
      const { state, events } = replay(messages);
      expect(stateAfter(events)).toEqual(state);
      expect(transcriptText(state, state.items, START)).not.toContain('[object Object]');
      const ended = foldEvents(state, [{ type: 'process-ended' }]);
      expect(['idle', 'failed']).toContain(summarize(ended).status);
      expect(ended.items.filter(isOpen)).toEqual([]);
    },
  );
  await fc.assert(property, { seed: SEED, numRuns: 500 });
});

test('a message of no known shape changes nothing', async () => {
  const property = fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (message) => {
    expect(replay([message]).events).toEqual([]);
  });
  await fc.assert(property, { seed: SEED, numRuns: 500 });
});
