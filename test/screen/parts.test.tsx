import { Box, Text } from 'ink';
import { useLayoutEffect } from 'react';
import { afterEach, expect, test, vi } from 'vitest';
import { Clickable } from '../../src/components/clickable.tsx';
import { Rows } from '../../src/components/rows.tsx';
import { FRAMES_KEPT_UNDRAWN, Parts } from '../../src/screen/parts.ts';
import { BLANK_ROW, rowText, targetAt, textRow } from '../../src/screen/rows.ts';
import { log } from '../../src/system/log.ts';

const parts = new Parts();
afterEach(() => parts.close());

const Menu = ({ title, onPick }) => (
  <Clickable flexDirection="column" onClick={() => onPick('menu')}>
    <Text>{title}</Text>
    <Box gap={2}>
      {['allow', 'deny'].map((word) => (
        <Clickable key={word} onClick={() => onPick(word)}>
          <Text>{word}</Text>
        </Clickable>
      ))}
    </Box>
  </Clickable>
);

test('rows pass through a component with their styles, links and blank lines', () => {
  const rows = [
    {
      spans: [{ text: 'a', style: { color: 'red', bold: true } }, { text: '漢' }, { text: 'c', style: { dim: true } }],
    },
    BLANK_ROW,
    textRow('all ', { color: 'gray', italic: true, underline: true, inverse: true, strike: true }),
    textRow('docs', { link: 'https://example.com/a;b' }),
  ];
  expect(parts.draw('a', <Rows rows={rows} />, 20)).toEqual(rows);
});

test('targets of rows pass through a component', () => {
  const onClick = vi.fn();
  const rows = [{ ...textRow('one two'), targets: [{ from: 4, to: 7, onClick }] }];
  const [row] = parts.draw(
    'a',
    <Box paddingLeft={2}>
      <Rows rows={rows} />
    </Box>,
    20,
  );
  expect(rowText(row)).toBe('  one two');
  expect(row.targets).toMatchObject([{ from: 6, to: 9 }]);
  row.targets[0].onClick();
  expect(onClick).toHaveBeenCalledOnce();
});

test('a new function brings no new rows, and gets the click of the innermost box', () => {
  const [old, newest] = [vi.fn(), vi.fn()];
  const rows = parts.draw('a', <Menu title="Run?" onPick={old} />, 20);
  expect(parts.draw('a', <Menu title="Run?" onPick={newest} />, 20)).toBe(rows);
  for (const column of [0, 5, 7]) targetAt(rows[1], column).onClick();
  expect(newest.mock.calls.flat()).toEqual(['allow', 'menu', 'deny']);
  expect(old).not.toHaveBeenCalled();
});

test('only the lines that changed get new rows', () => {
  const before = parts.draw('a', <Menu title="One" onPick={vi.fn()} />, 20);
  const after = parts.draw('a', <Menu title="Two" onPick={vi.fn()} />, 20);
  expect(after.map(rowText)).toEqual(['Two', 'allow  deny']);
  expect(after[1]).toBe(before[1]);
});

test('a new width lays the same element out again', () => {
  const element = <Text>one two</Text>;
  expect(parts.draw('a', element, 20).map(rowText)).toEqual(['one two']);
  expect(parts.draw('a', element, 4).map(rowText)).toEqual(['one', 'two']);
});

test('a component that throws costs one row, until its props change, and is logged', () => {
  const logged = vi.spyOn(log, 'error').mockImplementation(() => {});
  const Fragile = ({ broken }) => {
    if (broken) throw new Error('no such\nphase');
    return <Text>fine</Text>;
  };
  const draw = (broken) => parts.draw('a', <Fragile broken={broken} />, 60).map(rowText);
  const failure = ['✕ Could not draw this: no such phase'];
  expect([true, false, true, false].map(draw)).toEqual([failure, ['fine'], failure, ['fine']]);
  expect(logged).toHaveBeenCalledTimes(2);
});

test('a part is unmounted once it has gone undrawn for long', () => {
  const unmounted = [];
  const Probe = ({ name }) => useLayoutEffect(() => () => void unmounted.push(name), [name]);
  parts.draw('gone', <Probe name="gone" />, 10);
  for (let frame = 0; frame <= FRAMES_KEPT_UNDRAWN; frame++) {
    parts.draw('kept', <Probe name="kept" />, 10);
    parts.sweep();
  }
  expect(unmounted).toEqual(['gone']);
});

test('a hundred roots raise no warning and leave the real streams alone', () => {
  const spies = [vi.spyOn(process, 'emitWarning'), vi.spyOn(process.stdout, 'write'), vi.spyOn(process.stdin, 'on')];
  for (let key = 0; key < 100; key++) parts.draw(String(key), <Text>{key}</Text>, 10);
  parts.close();
  for (const spy of spies) expect(spy).not.toHaveBeenCalled();
  vi.restoreAllMocks();
});
