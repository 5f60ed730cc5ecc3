import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cutOffAt, heartbeatMonitor } from '../../../src/server/workflows/heartbeat.ts';
import { scratchFolder } from '../../support/scratch.ts';

test('a quiet background command keeps its clock over a crash for as long as it runs', async () => {
  const task = { kind: 'command', status: 'running' };
  const session = { journal: { folder: scratchFolder() }, state: { items: [{ kind: 'tool', task }] } };
  const startedAt = Date.now();
  heartbeatMonitor(session)({ type: 'task-changed' });
  await expect.poll(() => readFileSync(join(session.journal.folder, 'pulse'), 'utf8')).not.toBe('');
  expect(cutOffAt(session, 1)).toBeGreaterThanOrEqual(startedAt);
  task.status = 'completed';
  expect(cutOffAt(session, 1)).toBe(1);
});
