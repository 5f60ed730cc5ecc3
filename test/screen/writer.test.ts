import { describe, expect, test } from 'vitest';
import { rowText, textRow } from '../../src/screen/rows.ts';
import { Display } from './writer/display.ts';

const region = (...rows) => [{ x: 0, y: 0, width: 40, height: 5, rows }];

async function change(before, after, options) {
  const display = new Display(40, 5, options);
  const show = (row) => display.show(region(row), { x: rowText(row).length, y: 0 });
  await show(before);
  return show(after);
}

test.each([
  ['nothing', 'hello', 'hello', ''],
  ['a typed letter', 'hell', 'hello', 'o'],
  ['a typed space', 'hello', 'hello ', ' '],
  ['a backspace', 'hello', 'hell', '\b \b'],
  ['a cleared line', 'hello there', '', '\r\x1b[K'],
  ['two near changes', '1:59 left', '2:00 left', '\r2:00\x1b[5C'],
])('%s takes the fewest bytes', async (_, before, after, bytes) => {
  expect(await change(textRow(before), textRow(after))).toBe(bytes);
});

test('a style changes by its difference', async () => {
  const spans = [
    { text: 'a', style: { color: 'red', bold: true, dim: true } },
    { text: 'b', style: { color: 'red', dim: true } },
    { text: 'c' },
  ];
  expect(await change(textRow(''), { spans })).toBe('\x1b[1;2;31ma\x1b[22;2mb\x1b[mc');
});

test('without colour, grey turns dim and the rest keeps its weight', async () => {
  const spans = [
    { text: 'a', style: { color: 'red', bold: true } },
    { text: 'b', style: { color: 'gray' } },
  ];
  expect(await change(textRow(''), { spans }, { color: false })).toBe('\x1b[1ma\x1b[;2mb');
});

test('no control code in a span reaches the terminal', async () => {
  expect(await change(textRow(''), textRow('a\x1b[2J\t\n\r\x9b\u202eb'))).not.toMatch(/[\t\n\r\x9b\u202e]|\x1b\[2J/);
});

test.each([
  ['https://example.com/a b', '\x1b]8;;https://example.com/a%20b\x1b\\x\x1b]8;;\x1b\\'],
  ['mailto:a\x07\x1b]2;b', '\x1b]8;;mailto:a%07%1B]2;b\x1b\\x\x1b]8;;\x1b\\'],
  ['javascript:alert(1)', 'x'],
  ['not a link', 'x'],
])('the link %j is written safely or not at all', async (link, bytes) => {
  expect(await change(textRow(''), textRow('x', { link }))).toBe(bytes);
});

test('a reset draws the frame whole again', async () => {
  const display = new Display(40, 5);
  const first = await display.show(region(textRow('hello')));
  display.writer.reset();
  expect(await display.show(region(textRow('hello')))).toBe(first);
});

describe('scrolling panes', () => {
  const WORDS = 'the quick brown fox jumps over a lazy dog while rain falls softly upon green hills'.split(' ');
  const prose = (n) => [1, 3, 5, 7, 11, 13].map((step) => WORDS[(n * step + (n >> 4)) % WORDS.length]).join(' ');
  const panes = (tops) =>
    tops.map((top, pane) => {
      const rows = Array.from({ length: 40 }, (_, y) => textRow(prose(100 * pane + top + y)));
      return { x: pane * 50, y: 1, width: 49, height: 40, rows };
    });

  async function scrollBy(distances, options) {
    const display = new Display(200, 50, options);
    await display.show(panes(distances.map(() => 10)));
    const regions = panes(distances.map((distance) => 10 + distance));
    const output = await display.show(regions);
    const fresh = new Display(200, 50);
    await fresh.show(regions);
    expect(display.screen()).toBe(fresh.screen());
    return output;
  }

  test.each([[[1]], [[-1]], [[1, 1, 1, 1]]])('moves of %j cost about the new rows', async (distances) => {
    expect((await scrollBy(distances)).length).toBeLessThan(30 + 50 * distances.length);
  });

  test('without margins, most panes scroll and the odd one is repaired', async () => {
    const output = await scrollBy([1, 1, 0, 1]);
    expect(output).not.toContain('?69h');
    expect(output.length).toBeLessThan(1.2 * (await scrollBy([0, 0, 1, 0])).length);
  });

  test('with margins, each pane scrolls on its own', async () => {
    expect((await scrollBy([1, 0, -1, 2], { margins: true })).length).toBeLessThan(350);
  });

  test('only output that could tear is synchronized', async () => {
    expect(await scrollBy([1])).not.toContain('?2026');
    expect(await scrollBy([50, 70])).toMatch(/^\x1b\[\?2026h.*\x1b\[\?2026l$/s);
  });
});
