import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ASLEEP, goalOf, isEnding, refusalIn, stepLifecycle } from '../../src/session/lifecycle.ts';

const LOCK = { by: 'handoff', reason: 'It is open elsewhere.' };
const failure = fc.option(fc.constant('It broke.'), { nil: undefined });

/** What the rest of the server may ask for at any time. */
const request = fc.oneof(
  { weight: 4, arbitrary: fc.constant({ type: 'wake' }) },
  { weight: 3, arbitrary: fc.record({ type: fc.constant('stop'), failure }) },
  { weight: 2, arbitrary: fc.constant({ type: 'lock', lock: LOCK }) },
  { weight: 3, arbitrary: fc.constant({ type: 'unlock' }) },
  { weight: 1, arbitrary: fc.record({ type: fc.constant('close'), reason: fc.constant('Closed.'), failure }) },
);
/** The outside world goes one step on, well or badly. */
const progress = fc.record({ type: fc.constant('progress'), goesWell: fc.boolean() });
const script = fc.array(fc.oneof(request, progress), { maxLength: 60, size: 'max' });

/** Plays the runtime and the operating system, and checks each effect against what really exists. */
class World {
  phase = ASLEEP;
  /** One of: nothing, start, process, leftovers. */
  has = 'nothing';
  isToldToEnd = false;
  starts = 0;
  ends = [];

  step(input) {
    if (input.type === 'progress') return this.progress(input.goesWell);
    const { phase, effects } = stepLifecycle(this.phase, input);
    this.phase = phase;
    for (const effect of effects) this.perform(effect);
  }

  perform(effect) {
    if (effect.type === 'start') {
      expect(this.has).toBe('nothing');
      expect(refusalIn(this.phase)).toBeUndefined();
      this.has = 'start';
      this.starts++;
    } else if (effect.type === 'end-process') {
      expect([this.has, this.isToldToEnd]).toEqual(['process', false]);
      this.isToldToEnd = true;
    } else if (effect.type === 'record-end') {
      expect(['nothing', 'leftovers']).toContain(this.has);
      expect(effect.wakesAgain).toBe(goalOf(this.phase).kind === 'starting');
      this.ends.push(effect);
    }
  }

  progress(goesWell) {
    if (this.has === 'start') {
      this.has = goesWell ? 'process' : 'nothing';
      this.step(goesWell ? { type: 'started' } : { type: 'start-failed', failure: 'No binary.' });
    } else if (this.has === 'process' && (this.isToldToEnd || !goesWell)) {
      const failure = this.isToldToEnd ? undefined : 'It crashed.';
      [this.has, this.isToldToEnd] = ['leftovers', false];
      this.step({ type: 'exited', failure });
    } else if (this.has === 'leftovers') {
      this.has = 'nothing';
      this.step({ type: 'cleaned' });
    }
  }

  /** Lets all that is under way finish well. */
  finish() {
    for (let steps = 0; steps < 5; steps++) this.progress(true);
    return this.phase.kind;
  }
}

function after(inputs) {
  const world = new World();
  for (const input of inputs) world.step(input);
  return world;
}

const check = (property) => fc.assert(fc.property(script, property), { numRuns: 500 });

test('the phase always says what exists, and there is never a second process', () => {
  const HAS = {
    asleep: ['nothing'],
    locked: ['nothing'],
    closed: ['nothing'],
    starting: ['start'],
    running: ['process'],
    draining: ['process'],
    stopping: ['start', 'process'],
    cleaning: ['leftovers'],
  };
  check((inputs) => {
    const world = new World();
    for (const input of inputs) {
      world.step(input);
      expect(HAS[world.phase.kind]).toContain(world.has);
    }
  });
});

test('a wake that is not refused ends in a running process', () =>
  check((inputs) => {
    const world = after(inputs);
    fc.pre(refusalIn(world.phase) === undefined);
    world.step({ type: 'wake' });
    expect(world.finish()).toBe('running');
  }));

test('after a stop nothing is left, and the end of every start is recorded', () =>
  check((inputs) => {
    const world = after([...inputs, { type: 'stop' }]);
    const { starts } = world;
    world.finish();
    expect([world.has, isEnding(world.phase), world.starts]).toEqual(['nothing', false, starts]);
    expect(world.ends.length).toBeGreaterThanOrEqual(starts);
  }));

test('a stop with a reason always fails the session', () =>
  check((inputs) => {
    const world = after(inputs);
    world.ends = [];
    world.step({ type: 'stop', failure: 'It broke.' });
    world.finish();
    expect(world.ends.at(-1).failure).toBe('It broke.');
  }));

test.each([
  ['a closed session never starts again', { type: 'close', reason: 'Closed.' }, () => true],
  [
    'a locked session starts nothing until it is unlocked',
    { type: 'lock', lock: LOCK },
    ({ type }) => type !== 'unlock',
  ],
])('%s', (_, barrier, mayFollow) =>
  fc.assert(
    fc.property(script, script, (before, later) => {
      const world = after([...before, barrier]);
      const { starts } = world;
      for (const input of later.filter(mayFollow)) world.step(input);
      expect(world.starts).toBe(starts);
      expect(refusalIn(world.phase)).toBeDefined();
    }),
  ),
);

test('a lock lets a running process finish its work, and an unlock gives the same process back', () => {
  const world = after([{ type: 'wake' }, { type: 'progress', goesWell: true }, { type: 'lock', lock: LOCK }]);
  expect(world.finish()).toBe('draining');
  world.step({ type: 'unlock' });
  expect([world.finish(), world.starts]).toEqual(['running', 1]);
});

test('a start that is called off is no failure', () => {
  const world = after([{ type: 'wake' }, { type: 'stop' }, { type: 'progress', goesWell: false }]);
  expect(world.ends).toEqual([{ type: 'record-end', failure: undefined, wakesAgain: false }]);
});
