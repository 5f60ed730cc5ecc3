import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fits, geometryOf, neighbour, SMALLEST_PANE } from '../../../src/app/layout/geometry.ts';
import { fromSaved, toSaved } from '../../../src/app/layout/saved.ts';
import { ARRANGEMENTS, sessionKeyIn, sessionRef, slotsOf } from '../../../src/app/layout/tiling.ts';
import * as w from '../../../src/app/layout/workspace.ts';

const shown = (workspace) =>
  workspace.windows.map((window) => slotsOf(window).map((slot) => sessionKeyIn(slot) ?? null));
const focused = (workspace) => sessionKeyIn(w.focusedSlot(workspace));
const ref = (key) => sessionRef({ key });
const tiled = (...sessions) => w.tile(w.EMPTY_WORKSPACE, sessions.map(ref), 'grid');
const without = (workspace, session) =>
  w.changeSlots(workspace, (slot) => (sessionKeyIn(slot) === session ? undefined : slot));
const ROOM = { x: 0, y: 0, width: 200, height: 49 };

test('tiling the same sessions again goes back to their window, as it was arranged', () => {
  const swapped = w.swap(tiled('a', 'b'), 1);
  const again = w.tile(w.tile(swapped, [ref('c')], 'grid'), ['a', 'b'].map(ref), 'grid');
  expect(shown(again)).toEqual([['b', 'a'], ['c']]);
  expect(focused(again)).toBe('a');
});

test('a session that is shown in this window trades places instead of showing twice', () => {
  const workspace = tiled('a', 'b');
  expect(shown(w.fill(workspace, w.focusedSlot(workspace).id, ref('b')))).toEqual([['b', 'a']]);
});

test('going to a session finds its pane in any window, and otherwise uses the focused one', () => {
  const workspace = w.tile(tiled('a', 'b'), [ref('c')], 'grid');
  expect(shown(w.goTo(workspace, ref('b')))).toEqual([['a', 'b'], ['c']]);
  expect(shown(w.goTo(workspace, ref('d')))).toEqual([['a', 'b'], ['d']]);
});

test('each window remembers its focus, and a closed pane leaves the focus in its window', () => {
  const workspace = w.tile(w.focusNext(tiled('a', 'b')), [ref('c')], 'grid');
  const back = w.stepWindow(workspace, 1);
  expect(focused(back)).toBe('b');
  expect(focused(without(back, 'b'))).toBe('a');
});

test('the focus moves to the pane beside, and goes round at the edge', () => {
  const { slots } = geometryOf(w.currentWindow(tiled('a', 'b', 'c', 'd')), ROOM);
  const from = (index, direction) => neighbour(slots, slots[index].rect, direction).pane.key;
  expect([from(0, 'right'), from(0, 'down'), from(3, 'left'), from(3, 'up'), from(0, 'left')]).toEqual([
    'b',
    'c',
    'c',
    'b',
    'b',
  ]);
});

test.each([null, 'text', {}, { windows: [], recent: [] }, { windows: [{ kind: 'split' }], recent: [] }])(
  'a saved layout of %j is dropped',
  (saved) => {
    expect(fromSaved(saved)).toBe(w.EMPTY_WORKSPACE);
  },
);

const session = fc.constantFrom('a', 'b', 'c', 'd', 'e');
const step = fc.oneof(
  fc.constantFrom(w.addWindow, w.focusNext, w.focusLast),
  fc.constantFrom('across', 'down').map((axis) => (workspace) => w.split(workspace, axis)),
  fc.constantFrom(1, -1).map((by) => (workspace) => w.swap(w.stepWindow(workspace, by), by)),
  fc.constantFrom(...ARRANGEMENTS).map((arrangement) => (workspace) => w.rearrange(workspace, arrangement)),
  session.map((key) => (workspace) => w.goTo(workspace, ref(key))),
  session.map((key) => (workspace) => w.fill(workspace, w.focusedSlot(workspace).id, ref(key))),
  session.map((key) => (workspace) => without(workspace, key)),
  fc.array(session).map((keys) => (workspace) => w.tile(workspace, keys.map(ref), 'grid')),
);

test('after any steps, panes and dividers fill the room exactly and the layout survives saving', async () => {
  const holds = (steps) => {
    const workspace = steps.reduce((before, next) => next(before), w.EMPTY_WORKSPACE);
    for (const sessions of shown(workspace))
      expect(new Set(sessions.filter(Boolean)).size).toBe(sessions.filter(Boolean).length);
    expect(fromSaved(JSON.parse(JSON.stringify(toSaved(workspace))))).toEqual(workspace);
    const window = w.currentWindow(workspace);
    fc.pre(fits(window, ROOM));
    const { slots, splits } = geometryOf(window, ROOM);
    const rects = [
      ...slots.map(({ rect }) => rect),
      ...splits.flatMap(({ split, divider }) => (split.axis === 'across' ? [divider] : [])),
    ];
    expect(rects.reduce((sum, { width, height }) => sum + width * height, 0)).toBe(ROOM.width * ROOM.height);
    expect(slots.every(({ rect }) => rect.width >= SMALLEST_PANE.width && rect.height >= SMALLEST_PANE.height)).toBe(
      true,
    );
  };
  await fc.assert(fc.property(fc.array(step, { maxLength: 25 }), holds), { seed: 1, numRuns: 500 });
});
