import { mkdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { conversations } from '../../../../src/session/claude/conversations/index.ts';
import { prompt, writeConversation } from '../../../support/conversation.ts';
import { scratchFolder } from '../../../support/scratch.ts';

const DAY_MS = 24 * 3600_000;
const daysAgo = (days) => new Date(Date.now() - days * DAY_MS);
const ageOf = (path) => Math.round((Date.now() - statSync(path).mtimeMs) / DAY_MS);

/** A folder's conversations by title, each with its age in days. Titles that start with `sdk` are the SDK's. */
function folderWith(ages) {
  const HOME = scratchFolder();
  const claudeFolder = join(HOME, '.claude');
  const files = {};
  for (const [title, days] of Object.entries(ages)) {
    const entry = { timestamp: daysAgo(days).toISOString(), entrypoint: title.startsWith('sdk') ? 'sdk-ts' : 'cli' };
    files[title] = writeConversation(HOME, '/shop', title === 'empty' ? [] : [prompt(title, entry)]);
    utimesSync(files[title].path, daysAgo(days), daysAgo(days));
  }
  const timeOf = (title) => statSync(files[title].path).mtimeMs;
  return {
    files,
    claudeFolder,
    renew: (title, retentionDays) =>
      conversations.renew({ claudeFolder, conversation: files[title].id, retentionDays }),
    ages: () => Object.fromEntries(Object.entries(files).map(([title, { path }]) => [title, ageOf(path)])),
    byFileTime: () => Object.keys(files).sort((one, other) => timeOf(other) - timeOf(one)),
    listed: () => Array.fromAsync(conversations.list({ HOME }, '/shop'), ({ title }) => title),
  };
}

test('an ageing conversation is renewed with its checkpoints, and stays behind one that is in use', () => {
  const { files, claudeFolder, renew, ages } = folderWith({ open: 29, young: 6, latest: 1 });
  const checkpoints = join(claudeFolder, 'file-history', files.open.id);
  mkdirSync(checkpoints, { recursive: true });
  utimesSync(checkpoints, daysAgo(29), daysAgo(29));
  renew('open');
  renew('young');
  expect({ ...ages(), checkpoints: ageOf(checkpoints) }).toEqual({ open: 4, checkpoints: 4, young: 6, latest: 1 });
});

test('a shorter retention period renews sooner', () => {
  const { renew, ages } = folderWith({ open: 3 });
  renew('open', 8);
  expect(ages()).toEqual({ open: 1 });
});

test('what --continue takes is kept ahead, and the rest are left to the clean-up', () => {
  const { renew, ages, byFileTime } = folderWith({ older: 29, open: 28, between: 20, ui: 15, sdk: 12, empty: 10 });
  renew('open');
  expect(byFileTime().slice(0, 3)).toEqual(['sdk', 'ui', 'open']);
  expect(ages()).toMatchObject({ older: 29, between: 20, empty: 10 });
});

test.each([
  ['first', 'second'],
  ['second', 'first'],
])('the later of two open conversations stays the latest when %s is renewed before %s', (...titles) => {
  const { renew, byFileTime } = folderWith({ first: 25, second: 20 });
  for (const title of titles) renew(title);
  expect(byFileTime()).toEqual(['second', 'first']);
});

test('the list keeps its order, however many are renewed', async () => {
  const ages = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`day ${index + 5}`, index + 5]));
  const { renew, listed } = folderWith(ages);
  for (const title of Object.keys(ages).slice(8)) renew(title);
  expect(await listed()).toEqual(Object.keys(ages));
});
