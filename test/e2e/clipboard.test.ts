import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../src/demo/sandbox.ts';
import { hasLocalClipboard } from '../../src/screen/clipboard.ts';
import { reply } from '../support/hosted.ts';
import { createWorld } from '../support/index.ts';

const SSH = { SSH_CONNECTION: '192.0.2.1 50000 192.0.2.2 22' };
const TEXT = 'Grüße 漢';

test.each([
  [{}, 'darwin', true],
  [{ ...SSH, DISPLAY: 'localhost:10.0' }, 'linux', true],
  [{ ...SSH, DISPLAY: 'localhost:10.0' }, 'darwin', false],
  [{ ...SSH, DISPLAY: ':0' }, 'linux', false],
  [{ ...SSH, WSL_DISTRO_NAME: 'Ubuntu' }, 'linux', false],
])("whether the system's clipboard is the user's with %j on %s", (env, platform, expected) => {
  expect(hasLocalClipboard(env, platform)).toBe(expected);
});

test.runIf(process.platform === 'linux')('a copy says "Copied" only when the system has taken it', async () => {
  const world = await createWorld();
  world.model.on('Greet', [TEXT]);
  await world.cli('new', '--name', 'main');
  await reply(world, 'main', 'Greet');
  const saving = '#!/bin/sh\ncat > "$HOME/$CLIPBOARD"\n';
  writeFiles(world.root, { 'bin/wl-copy': saving, 'bin/powershell.exe': saving, 'bin/xsel': '#!/bin/sh\nexit 1\n' });

  for (const [CLIPBOARD, env, isCopied] of [
    ['wayland', { WAYLAND_DISPLAY: 'none' }, true],
    ['wsl', { WSL_DISTRO_NAME: 'Ubuntu' }, true],
    ['failing', {}, false],
    ['ssh', { ...SSH, WAYLAND_DISPLAY: 'none' }, false],
  ]) {
    const terminal = world.open(['attach', 'main'], { env: { ...env, CLIPBOARD } });
    await terminal.waitFor('Grüße');
    await terminal.submit('/copy');
    await terminal.waitFor(isCopied ? 'Copied 7 characters.' : 'Sent 7 characters to the terminal');
    expect(terminal.raw).toContain(`\x1b]52;c;${Buffer.from(TEXT).toString('base64')}`);
    const file = join(world.home, CLIPBOARD);
    expect(existsSync(file) && readFileSync(file, 'utf8')).toBe(isCopied && TEXT);
    await terminal.press('ctrl+b', 'd');
    await terminal.waitForExit();
  }
});
