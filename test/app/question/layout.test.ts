import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { layoutBand } from '../../../src/app/question/layout.ts';
import { beginStep } from '../../../src/question/progress.ts';
import { textWidth } from '../../../src/screen/measure.ts';
import { rowText } from '../../../src/screen/rows.ts';
import { EVERY_FIELD, gateOf, LONG } from '../../gate/samples.ts';
import { CHECKS, numberedLines, permission } from '../../question/samples.ts';

const STEPS = [gateOf(EVERY_FIELD).step, gateOf(LONG).step, CHECKS, permission(numberedLines(30)).steps[0]];

const layOut = (step, size, { cursor = 0, spill = 0, top = 0, selection } = {}) =>
  layoutBand(
    {
      step,
      progress: { ...beginStep(step), cursor },
      hasKeyboard: true,
      selection,
      top,
      spill,
      heading: '',
      position: '',
      footer: { wordings: ['Next step'] },
    },
    size,
  );

const heightOf = ({ picture: { rule, body, footer } }) => body.length + Number(!!rule) + Number(!!footer);

/** Every page of text and of rows, as the buttons lead to them. */
function allPages(step, size) {
  const layouts = [layOut(step, size)];
  for (let page = layouts[0].pages.prose; page.top < page.lastTop; page = layouts.at(-1).pages.prose)
    layouts.push(layOut(step, size, { top: page.top + page.size }));
  for (let position = layouts[0].pages.menu.next; position; position = layouts.at(-1).pages.menu.next)
    layouts.push(layOut(step, size, position));
  return layouts;
}

const sizes = (width, height) =>
  fc.record({ width: fc.integer({ min: width, max: 90 }), height: fc.integer({ min: height, max: 40 }) });

test('the band fits any room', async () => {
  await fc.assert(
    fc.property(fc.constantFrom(...STEPS), sizes(1, 0), (step, size) => {
      const layout = layOut(step, size);
      expect(heightOf(layout)).toBeLessThanOrEqual(size.height);
      if (layout.pages)
        for (const line of layout.picture.body)
          expect(textWidth(rowText(line).trimEnd())).toBeLessThanOrEqual(size.width);
    }),
    { numRuns: 500 },
  );
});

test('paging reaches every line, at one height', async () => {
  const words = (line) => rowText(line).replace('▸', ' ');
  await fc.assert(
    fc.property(fc.constantFrom(...STEPS), sizes(20, 4), (step, size) => {
      const pages = allPages(step, size);
      const whole = layOut(step, { ...size, height: 1000 }).picture.body.map(words);
      expect(pages.flatMap(({ picture }) => [picture.rule?.left, ...picture.body.map(words)])).toEqual(
        expect.arrayContaining(whole),
      );
      expect(new Set(pages.map(heightOf)).size).toBe(1);
    }),
  );
});

test('a pick or a hold moves no row', async () => {
  const rows = (layout) => layout.picture.body.map((line) => line.hits?.[0].action);
  await fc.assert(
    fc.property(sizes(20, 4), fc.constantFrom('1', '2', '3', 'b'), (size, key) => {
      const before = rows(layOut(STEPS[0], size, { selection: {} }));
      expect(rows(layOut(STEPS[0], size, { selection: { picked: key, held: key } }))).toEqual(before);
    }),
  );
});

test('a question that cannot be shown offers no rows', () => {
  const layout = layOut(STEPS[3], { width: 40, height: 3 });
  expect(layout.pages).toBeUndefined();
  expect(layout.picture.body.map(rowText)).toEqual(['! A question waits. Zoom to see it.']);
});
