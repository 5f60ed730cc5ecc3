import { expect, test } from 'vitest';
import {
  attachDropped,
  clipboardImage,
  droppedImagePaths,
  IMAGE_BYTES,
} from '../../../../../src/app/panes/session/composer/images.ts';
import { imagesOf } from '../../../../../src/editor/content.ts';
import { EMPTY_EDITOR } from '../../../../../src/editor/editor.ts';
import { PNG, scratchFolder } from '../../../../support/scratch.ts';

test.each([
  ['/a/my shot.png', ['/a/my shot.png']],
  ['/a/my\\ shot\\ \\(2\\).PNG ', ['/a/my shot (2).PNG']],
  ["'/a/it'\\''s.jpg' \"/b c.gif\"", ["/a/it's.jpg", '/b c.gif']],
  ["/a/it's.png", ["/a/it's.png"]],
  ['/a/at\\ 9.41\u202fAM.png', ['/a/at 9.41\u202fAM.png']],
  ['file:///a/my%20shot.webp\nfile://localhost/b.png\n', ['/a/my shot.webp', '/b.png']],
  ['~/shot.png', ['/home/me/shot.png']],
  ['look at /a/shot.png', []],
  ['shot.png', []],
  ['/a/notes.txt', []],
])('the paste %j names %j', (paste, paths) => {
  expect(droppedImagePaths(paste, '/home/me')).toEqual(paths);
});

test('a dropped file is attached as what its bytes are, within the limit', () => {
  const home = scratchFolder({ 'a.jpg': PNG, 'text.png': 'words', 'huge.png': Buffer.alloc(IMAGE_BYTES + 1) });
  const drop = (name) => imagesOf(attachDropped(EMPTY_EDITOR, 0, `~/${name}`, home));
  expect(drop('a.jpg')).toEqual([{ name: 'a.jpg', mediaType: 'image/png', data: PNG.toString('base64') }]);
  expect(drop('missing.png')).toEqual([]);
  expect(() => drop('text.png')).toThrow('text.png is not a PNG');
  expect(() => drop('huge.png')).toThrow('may total 25 MB');
});

test.each([
  ['wl-paste', 'linux', { WAYLAND_DISPLAY: 'none' }, PNG],
  ['xclip', 'linux', { DISPLAY: 'none' }, PNG],
  ['osascript', 'darwin', {}, `«data PNGf${PNG.toString('hex').toUpperCase()}»\n`],
])('the clipboard is read through %s', async (program, platform, env, output) => {
  const read = (files) => clipboardImage(EMPTY_EDITOR, { ...env, PATH: scratchFolder(files) }, platform);
  const image = await read({ [program]: '#!/bin/sh\nexec /bin/cat "$0.out"', [`${program}.out`]: output });
  expect(image.data).toBe(PNG.toString('base64'));
  await expect(read({ [program]: '#!/bin/sh\nexit 1' })).rejects.toThrow('holds no image');
  await expect(read({})).rejects.toThrow(`Install ${program}`);
});
