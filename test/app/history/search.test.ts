import { expect, test } from 'vitest';
import { HistorySearch } from '../../../src/app/history/picker.ts';

test('a search shows its rows as they grow, and one that was typed past or closed asks for no more', async () => {
  const [asked, shown] = [[], []];
  const searcher = new HistorySearch(async (query) => {
    asked.push(query);
    return { rows: asked.length < 3 ? ['one'] : ['one', 'two'], isWhole: asked.length === 3 };
  });
  void searcher.find('z', () => {});
  expect(await searcher.find('ze', (rows) => shown.push(rows))).toEqual(['one', 'two']);
  await searcher.find('zeb', () => searcher.stop());
  expect([asked, shown]).toEqual([['ze', 'ze', 'ze', 'zeb'], [['one']]]);
});
