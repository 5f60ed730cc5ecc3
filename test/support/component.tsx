import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { Box } from 'ink';
import { render } from 'ink-testing-library';
import { expect } from 'vitest';
import { rowText } from '../../src/screen/rows.ts';

/** What a component draws at a width, as plain text. */
export function drawComponent(element, width = 80) {
  const view = render(<Box />);
  Object.defineProperty(view.stdout, 'columns', { value: width });
  view.stdout.emit('resize');
  view.rerender(
    <Box width={width} flexDirection="column">
      {element}
    </Box>,
  );
  const frame = view.lastFrame();
  view.unmount();
  view.cleanup();
  return stripVTControlCharacters(frame);
}

export const rowsText = (rows) => rows.map(rowText).join('\n');

/** Compares a screen with `snapshots/<name>.txt`. */
export function expectSnapshot(name, text) {
  const path = fileURLToPath(new URL(`../../snapshots/${name}.txt`, import.meta.url));
  return expect(`${text.replace(/ +$/gm, '')}\n`).toMatchFileSnapshot(path);
}
