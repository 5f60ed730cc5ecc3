import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  NO_ROUND,
  owesReport,
  type RoundEvent,
  stepRound,
  UNATTENDED_ROUNDS,
  UNATTENDED_SENDS,
} from '../../src/thread/round.ts';

const reply = (text: string) => ({ outcome: 'finished', text }) as const;
const closed = { outcome: 'closed', text: '' } as const;
const propose = (id: string, to = 'api', ask = false): RoundEvent => ({ type: 'proposed', id, to, ask });
const replied = (id: string): RoundEvent => ({ type: 'replied', id, reply: reply(`to ${id}`) });
const turn = (inTurn: boolean): RoundEvent => ({ type: 'turn', inTurn });

function play(events: readonly RoundEvent[]) {
  let round = NO_ROUND;
  const steps = events.map((event) => {
    const before = round;
    const step = stepRound(round, event);
    round = step.round;
    return { event, before, effect: step.effect };
  });
  const effects = steps.flatMap(({ effect }) => effect ?? []);
  const delivered = effects.flatMap((effect) => (effect.type === 'deliver' ? [effect.id] : []));
  const reports = effects.flatMap((effect) => (effect.type === 'report' ? [effect.sends] : []));
  return { round, steps, effects, delivered, reports };
}

const anyId = fc.integer({ min: 0, max: 7 }).map(String);
const anySubThread = fc.constantFrom('api', 'docs', 'tests');
const anyLiveEvent: fc.Arbitrary<RoundEvent> = fc.oneof(
  { weight: 3, arbitrary: fc.tuple(anyId, anySubThread, fc.boolean()).map((parts) => propose(...parts)) },
  { weight: 3, arbitrary: fc.record({ type: fc.constantFrom('approved', 'refused'), id: anyId }) },
  { weight: 4, arbitrary: anyId.map(replied) },
  { weight: 3, arbitrary: fc.boolean().map(turn) },
  anySubThread.map((to) => ({ type: 'left', to, reply: closed }) as const),
  fc.constant({ type: 'user-spoke' } as const),
);

/** Any event in any order and any number of times, except that no two sends are proposed under one id. */
const histories = (event: fc.Arbitrary<RoundEvent>) =>
  fc
    .array(event, { maxLength: 80, size: 'max' })
    .map((events) =>
      events.filter(
        (each, index) =>
          each.type !== 'proposed' ||
          index === events.findIndex((first) => first.type === 'proposed' && first.id === each.id),
      ),
    );
const anyHistory = histories(
  fc.oneof({ weight: 30, arbitrary: anyLiveEvent }, fc.constant({ type: 'ended' } as const)),
);
const forAll = (history: typeof anyHistory, check: (events: RoundEvent[]) => void) =>
  fc.assert(fc.property(history, check), { numRuns: 1000 });

describe('in any order of events', () => {
  test('a send is delivered once at most', () =>
    forAll(anyHistory, (events) => {
      const { delivered } = play(events);
      expect(delivered).toEqual([...new Set(delivered)]);
    }));

  test('a send that asks is delivered only by its approval, and never after a refusal', () =>
    forAll(anyHistory, (events) => {
      const open = new Set<string>();
      for (const { event, effect } of play(events).steps) {
        if (effect?.type === 'ask') open.add(effect.id);
        if (event.type === 'refused') open.delete(event.id);
        if (effect?.type !== 'deliver') continue;
        if (event.type === 'proposed') expect(event.ask).toBe(false);
        else expect([event, open.has(effect.id)]).toEqual([{ type: 'approved', id: effect.id }, true]);
      }
    }));

  test('a round gets one report at most, of exactly the sends delivered in it, and never during a turn', () =>
    forAll(anyHistory, (events) => {
      let owed: string[] = [];
      let inTurn = false;
      for (const { event, effect } of play(events).steps) {
        if (event.type === 'turn') inTurn = event.inTurn;
        if (event.type === 'ended') owed = [];
        if (effect?.type === 'deliver') owed.push(effect.id);
        if (effect?.type !== 'report') continue;
        expect(inTurn).toBe(false);
        expect(owed).not.toEqual([]);
        expect(effect.sends.map(({ id }) => id)).toEqual(owed);
        owed = [];
      }
    }));

  test('a report holds the reply to that very send', () =>
    forAll(anyHistory, (events) => {
      for (const send of play(events).reports.flat())
        expect([reply(`to ${send.id}`), closed]).toContainEqual(send.reply);
    }));

  test('nothing is waited on for ever: once all have left and the turn is over, every delivery has been reported', () =>
    forAll(histories(anyLiveEvent), (events) => {
      const leaving = ['api', 'docs', 'tests'].map((to) => ({ type: 'left', to, reply: closed }) as const);
      const { round, delivered, reports } = play([...events, ...leaving, turn(false)]);
      expect(reports.flat().map(({ id }) => id)).toEqual(delivered);
      expect(owesReport(round)).toBe(false);
    }));
});

test('the report waits for the turn, for every reply and for a send that is still being asked about', () => {
  const events = [
    turn(true),
    propose('a'),
    propose('b', 'docs'),
    replied('a'),
    turn(false),
    propose('c', 'api', true),
    replied('b'),
  ];
  expect(play(events).reports).toEqual([]);
  expect(play([...events, { type: 'refused', id: 'c' }]).reports).toMatchObject([[{ id: 'a' }, { id: 'b' }]]);
});

test('a send proposed twice is delivered once', () => {
  expect(play([propose('a'), propose('a')]).delivered).toEqual(['a']);
});

test('an approval that comes after the sub-thread has left or the thread has ended delivers nothing', () => {
  for (const event of [{ type: 'left', to: 'api', reply: closed }, { type: 'ended' }] as const)
    expect(play([propose('a', 'api', true), event, { type: 'approved', id: 'a' }]).delivered).toEqual([]);
});

describe('with asking off', () => {
  const times = (count: number, make: (id: string) => RoundEvent[]) =>
    Array.from({ length: count }, (_, index) => make(`${index}`)).flat();
  const rounds = (count: number) => times(count, (id) => [propose(id), replied(id), turn(false)]);
  const next = (events: RoundEvent[]) => play([...events, propose('next')]).effects.at(-1)?.type;

  test('a thread asks again after the stated number of rounds', () => {
    expect(next(rounds(UNATTENDED_ROUNDS - 1))).toBe('deliver');
    expect(next(rounds(UNATTENDED_ROUNDS))).toBe('ask');
  });

  test('a turn that never ends asks again too', () => {
    expect(next([turn(true), ...times(UNATTENDED_SENDS, (id) => [propose(id)])])).toBe('ask');
  });

  test('a message or an approval starts the count again, and a refusal does not', () => {
    const asked = [...rounds(UNATTENDED_ROUNDS), propose('asked')];
    expect(next([...asked, { type: 'user-spoke' }])).toBe('deliver');
    expect(next([...asked, { type: 'approved', id: 'asked' }])).toBe('deliver');
    expect(next([...asked, { type: 'refused', id: 'asked' }])).toBe('ask');
  });
});
