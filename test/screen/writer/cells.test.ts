import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { graphemes, textWidth } from '../../../src/screen/measure.ts';
import { contains } from '../../../src/screen/rows.ts';
import { Display } from './display.ts';

const ATTRIBUTES = ['bold', 'dim', 'italic', 'underline', 'inverse', 'strike'];
// The emulator draws the first narrower than Mullion counts it, and the second wider.
const DISPUTED = ['❤️', '👩‍👩‍👧'];
const PIECES = ['a', 'word ', 'lorem ipsum ', ' ', '            ', '─', '漢', '字字', 'e\u0301', '🙂', ...DISPUTED];

const style = fc.record(
  { color: fc.constantFrom('red', 'gray'), ...Object.fromEntries(ATTRIBUTES.map((name) => [name, fc.boolean()])) },
  { requiredKeys: [] },
);
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 5 }).map((pieces) => pieces.join(''));
const span = fc.record({ text, style: fc.option(style, { nil: undefined, freq: 2 }) });
const rows = fc.array(fc.record({ spans: fc.array(span, { maxLength: 4 }) }), { minLength: 24, maxLength: 24 });
const between = (min, max) => fc.integer({ min, max });
const point = fc.record({ x: between(-3, 50), y: between(-2, 10) });
const rect = fc.record({ x: between(-3, 50), y: between(-2, 6), width: between(0, 40), height: between(0, 14) });
const step = fc.record({
  scrolls: fc.array(between(0, 4), { minLength: 4, maxLength: 4 }),
  overlay: fc.option(rect, { freq: 2 }),
  cursor: fc.option(point, { nil: undefined }),
});
const scene = fc.record({
  width: between(1, 90),
  height: between(1, 14),
  panes: between(1, 4),
  margins: fc.boolean(),
  rows,
  steps: fc.array(step, { minLength: 2, maxLength: 6 }),
});

test('any sequence of frames leaves the right cells and cursor, from 1×1 up', { tags: 'slow' }, async () => {
  const seen = { scrolls: 0, margins: 0 };
  const property = fc.asyncProperty(scene, async (scene) => {
    const display = new Display(scene.width, scene.height, scene);
    for (const step of scene.steps) {
      const regions = regionsOf(scene, step);
      await display.show(regions, step.cursor);
      expectCells(display, regions);
      const hasCursor = step.cursor !== undefined && contains({ x: 0, y: 0, ...display.size }, step.cursor);
      expect(display.modes.cursorVisible).toBe(hasCursor);
      if (hasCursor) expect(display.cursor).toEqual({ ...step.cursor });
      expect(await display.show(structuredClone(regions), step.cursor)).toBe('');
    }
    seen.scrolls += Number(/\x1b\[\d*[ML]/.test(display.raw));
    seen.margins += Number(display.raw.includes('?69h'));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
  expect(Math.min(seen.scrolls, seen.margins)).toBeGreaterThan(10);
});

function regionsOf({ width, height, panes, rows }, { scrolls, overlay }) {
  const paneWidth = Math.ceil(width / panes);
  const regions = scrolls
    .slice(0, panes)
    .map((top, pane) => ({ x: pane * paneWidth, y: 0, width: paneWidth, height, rows: rows.slice(top + 2 * pane) }));
  return overlay ? [...regions, { ...overlay, rows: rows.slice(16) }] : regions;
}

function expectCells(display, regions) {
  const { width, height } = display.size;
  for (let y = 0; y < height; y++) {
    const wanted = new Array(width).fill(' ');
    const shown = wanted.map((_, x) => describe(display.cell({ x, y })));
    for (const { x, size, text, style } of visibleCharacters(regions, y, width)) {
      for (let cell = x; cell < x + size; cell++) {
        if (cell > x || DISPUTED.includes(text)) wanted[cell] = shown[cell];
        else wanted[cell] = describe({ text, ...style });
      }
    }
    expect(shown.join('|')).toBe(wanted.join('|'));
  }
}

/** A character shows if each of its cells is on the screen and belongs to its region. */
function* visibleCharacters(regions, y, width) {
  const owner = (x) => (x >= 0 && x < width ? regions.findLast((region) => contains(region, { x, y })) : undefined);
  for (const region of regions) {
    let x = region.x;
    for (const { text: line, style } of region.rows[y - region.y]?.spans ?? []) {
      for (const text of graphemes(line)) {
        const size = textWidth(text);
        if (owner(x) === region && owner(x + size - 1) === region) yield { x, size, text, style };
        x += size;
      }
    }
  }
}

function describe(cell) {
  if (cell.text.trim() === '' && !cell.underline && !cell.inverse && !cell.strike) return ' ';
  return [cell.text, cell.color, ...ATTRIBUTES.filter((name) => cell[name])].filter(Boolean).join();
}
