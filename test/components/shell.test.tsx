import { Box } from 'ink';
import { expect, test } from 'vitest';
import { Corner } from '../../src/components/bottom-line.tsx';
import { EmptyPane } from '../../src/components/empty-pane.tsx';
import { PaneTitle } from '../../src/components/pane-title.tsx';
import { BranchLine, FolderLine, SessionLine } from '../../src/components/sidebar.tsx';
import { STATUS_MARKS } from '../../src/components/status.ts';
import { Parts } from '../../src/screen/parts.ts';
import { drawComponent, expectSnapshot } from '../support/component.tsx';

const nothing = () => {};

test('a narrow title drops its facts, and keeps its name and status', async () => {
  const facts = {
    name: 'payments',
    model: 'opus',
    mode: 'plan mode',
    context: '18%',
    cost: '$0.42',
    status: 'working',
    clock: '1:12',
  };
  const titles = [80, 48, 40, 32, 24, 14].map((width) =>
    drawComponent(<PaneTitle {...facts} width={width} isFocused={width > 40} />, width),
  );
  await expectSnapshot('shell/titles', titles.join('\n'));
});

test('the sidebar gives each state its own shape', async () => {
  const line = (number, name, mark, rest) => (
    <SessionLine {...{ number, name, mark, isFocused: number === 1, ...rest }} onClick={nothing} />
  );
  const sidebar = (
    <Box flexDirection="column">
      <FolderLine label="~/work/clients/acme/shop" width={24} />
      {line(1, 'lead', 'working', { role: 'thread', working: 2 })}
      {line(2, 'api', 'working', { role: 'sub' })}
      <BranchLine branch="mullion/api" added={12} removed={3} isIndented onClick={nothing} />
      {line(3, 'docs', 'waiting', { role: 'sub' })}
      {line(4, 'a-name-that-is-too-long-to-fit', 'unseen')}
      <FolderLine label="box:~/infra" linkProblem="offline" width={24} />
      {line(5, 'deploy', 'idle')}
      {line(6, 'migrate', 'failed')}
    </Box>
  );
  await expectSnapshot('shell/sidebar', drawComponent(sidebar, 24));
});

test('an empty pane says what to press', async () => {
  const screen = (
    <Box flexDirection="column">
      <EmptyPane isFocused folderKeys="^B C" showKeys="^B s" helpKeys="^B ?" onRun={nothing} />
      <Corner offline="box" waiting={2} windowLabel="window 1/2" helpKeys="^B ?" onRun={nothing} />
    </Box>
  );
  await expectSnapshot('shell/empty-pane', drawComponent(screen, 60));
});

test.each(['working', 'waiting', 'failed'])('the word %j is in a colour that can be read on white', (status) => {
  const parts = new Parts();
  const [{ spans }] = parts.draw('title', <PaneTitle name="main" status={status} width={40} isFocused />, 40);
  parts.close();
  const colorOf = (text) => spans.find((span) => span.text.includes(text)).style?.color;
  expect(colorOf(STATUS_MARKS[status].text)).toBe(STATUS_MARKS[status].style.color);
  expect([undefined, 'red', 'magenta']).toContain(colorOf(status));
});
