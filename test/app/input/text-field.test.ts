import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { TextField } from '../../../src/app/input/text-field.ts';
import { textWidth } from '../../../src/screen/measure.ts';
import { rowText } from '../../../src/screen/rows.ts';

const LOOK = { prompt: '❯ ' };
const lines = (view) => view.rows.map((row) => rowText(row).trimEnd());
const press = (field, name) => field.handle({ type: 'key', name });

test('it wraps between words, with the cursor on the caret', () => {
  const view = new TextField('wrap these 日本語 words').draw({ width: 14, height: 5 }, LOOK);
  expect(lines(view)).toEqual(['❯ wrap these', '  日本語', '  words']);
  expect(view.cursor).toEqual({ x: 7, y: 2 });
});

test('it scrolls only when the caret would leave the view', () => {
  const field = new TextField('1\n2\n3\n4\n5');
  const draw = () => lines(field.draw({ width: 20, height: 3 }, LOOK));
  expect(draw()).toEqual(['↑ 3', '  4', '  5']);
  press(field, 'up');
  press(field, 'up');
  expect(draw()).toEqual(['↑ 3', '  4', '  5']);
  press(field, 'up');
  expect(draw()).toEqual(['↑ 2', '  3', '↓ 4']);
});

test('a click moves the caret, past the end of a row too', () => {
  const field = new TextField('one\nthree');
  const clicked = (point) => {
    field.draw({ width: 20, height: 3 }, LOOK);
    field.click(point);
    return field.editor.caret;
  };
  expect([clicked({ x: 4, y: 1 }), clicked({ x: 15, y: 0 }), clicked({ x: 0, y: 0 })]).toEqual([6, 3, 0]);
});

test('control codes stay in the text and are drawn as pictures', () => {
  const field = new TextField();
  field.handle({ type: 'paste', text: 'a\x1b[2J\tb' });
  expect(field.text).toBe('a\x1b[2J\tb');
  expect(lines(field.draw({ width: 20, height: 1 }))).toEqual(['a␛[2J    b']);
});

test('only a multiline field takes the keys for a new line', () => {
  expect(press(new TextField('a'), 'ctrl+j')).toBe(false);
  expect(press(new TextField('a', { multiline: true }), 'ctrl+j')).toBe(true);
});

test('an unchanged field gives the same view', () => {
  const field = new TextField('a');
  expect(field.draw({ width: 9, height: 2 }, { ...LOOK })).toBe(field.draw({ width: 9, height: 2 }, { ...LOOK }));
});

test('any text fits any size, with the cursor inside', async () => {
  const text = fc.array(fc.constantFrom('a', 'word', ' ', '\n', '\t', '日', '👍🏽', '\x07', '\ufffc'), {
    size: 'medium',
  });
  const size = fc.record({ width: fc.integer({ min: 4, max: 30 }), height: fc.integer({ min: 1, max: 6 }) });
  await fc.assert(
    fc.property(text, size, fc.nat(40), (parts, { width, height }, steps) => {
      const field = new TextField(parts.join(''));
      for (let step = 0; step < steps; step++) press(field, 'left');
      const { rows, cursor } = field.draw({ width, height }, LOOK);
      expect(rows.length).toBeLessThanOrEqual(height);
      for (const row of rows) expect(textWidth(rowText(row))).toBeLessThanOrEqual(width);
      expect(cursor.x).toBeLessThan(width);
      expect(rows[cursor.y]).toBeDefined();
      expect(field.draw({ width: 1, height: 1 }, LOOK).rows).toHaveLength(1);
    }),
    { seed: 1 },
  );
});
