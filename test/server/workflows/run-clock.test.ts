import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cutOffAt, keepPulse } from '../../../src/server/workflows/run-clock.ts';
import { scratchFolder } from '../../support/scratch.ts';

test('a quiet background command keeps its clock over a crash, and the pulse ends with it', async () => {
  const task = { kind: 'command', status: 'running' };
  const session = { journal: { folder: scratchFolder() }, state: { items: [{ kind: 'tool', task }] } };
  const startedAt = Date.now();
  const beating = keepPulse(session);
  await expect.poll(() => readFileSync(join(session.journal.folder, 'pulse'), 'utf8')).not.toBe('');
  expect(cutOffAt(session, 1)).toBeGreaterThanOrEqual(startedAt);
  task.status = 'completed';
  await beating;
  expect(cutOffAt(session, 1)).toBe(1);
});
