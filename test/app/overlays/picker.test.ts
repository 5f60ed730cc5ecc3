import { expect, test, vi } from 'vitest';
import { Refusal } from '../../../src/system/refusal.ts';
import { startClient } from '../client.ts';

function openPicker() {
  const client = startClient();
  const searches = [];
  const entries = (query, showSoFar) => {
    const search = { query, showSoFar, ...Promise.withResolvers() };
    searches.push(search);
    return search.promise;
  };
  return { client, searches, picked: client.app.pick({ title: 'Fruit', entries }) };
}

const listOf = (...values) => values.map((value) => ({ value, label: value }));

test("an Enter that comes before the results chooses from them, not from an earlier query's", async () => {
  const { client, searches, picked } = openPicker();
  searches[0].resolve(listOf('apple', 'pear'));
  await vi.advanceTimersByTimeAsync(10);
  client.type('p\r');
  searches[1].showSoFar([]);
  searches[1].showSoFar(listOf('pear'));
  expect(await picked).toBe('pear');
});

test('a search that fails shows its error, and the picker stays open', async () => {
  const { client, searches } = openPicker();
  searches[0].reject(new Refusal('The link is down.'));
  await vi.advanceTimersByTimeAsync(10);
  expect(client.text).toMatch(/Nothing matches.*The link is down/s);
});
