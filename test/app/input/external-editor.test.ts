import { expect, test } from 'vitest';
import { editExternally } from '../../../src/app/input/external-editor.ts';
import { scratchFolder } from '../../support/scratch.ts';

test('$VISUAL comes before $EDITOR, and may hold arguments', async () => {
  const folder = scratchFolder({ append: '#!/bin/sh\necho "$1" >> "$2"' });
  expect(await editExternally('one', { VISUAL: `${folder}/append two`, EDITOR: 'false' })).toBe('one\ntwo');
});

test('an editor that fails changes nothing', async () => {
  await expect(editExternally('one', { EDITOR: 'false' })).rejects.toThrow('the text is as it was');
});

test('a file saved as on Windows reads the same', async () => {
  const folder = scratchFolder({ saved: '\ufeffone\r\ntwo\r\n' });
  expect(await editExternally('', { EDITOR: `cp ${folder}/saved` })).toBe('one\ntwo');
});
