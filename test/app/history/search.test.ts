import { expect, test } from 'vitest';
import { HistorySearch } from '../../../src/app/history/picker.ts';

test('a search shows its rows as they grow, and one that was typed past or closed asks for no more', async () => {
  const [asked, shown] = [[], []];
  const search = new HistorySearch(async (query) => {
    asked.push(query);
    return { rows: asked.length < 3 ? ['one'] : ['one', 'two'], isWhole: asked.length === 3 };
  });
  void search.find('z', () => {});
  expect(await search.find('ze', (rows) => shown.push(rows))).toEqual(['one', 'two']);
  await search.find('zeb', () => search.stop());
  expect([asked, shown]).toEqual([['ze', 'ze', 'ze', 'zeb'], [['one']]]);
});
