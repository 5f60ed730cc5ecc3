import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkClaude } from '../../src/cli/commands/doctor-checks.ts';
import { scratchFolder } from '../support/scratch.ts';

test.each([
  ['2.1.281', 'problem', 'Older than the tested range, 2.1.282 to'],
  ['2.1.282', 'ok', '2.1.282'],
  ['2.1.1000', 'warning', 'Newer than the tested range'],
  ['3.0.0-beta', 'warning', 'Newer than the tested range'],
  ['unknown', 'problem', 'did not give its version'],
])('Claude Code %s is %s', async (version, status, text) => {
  const folder = scratchFolder({ claude: `#!/bin/sh\necho "${version} (Claude Code)"` });
  const verdict = await checkClaude({ MULLION_CLAUDE: join(folder, 'claude') });
  expect(verdict).toEqual({ status, text: expect.stringContaining(text) });
});
