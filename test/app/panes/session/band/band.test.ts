import { describe, expect, test } from 'vitest';
import { asking, CHECKS, DATABASE, editable, numberedLines, permission } from '../../../../question/samples.ts';
import { expectSnapshot } from '../../../../support/component.tsx';
import { BandScreen } from './harness.ts';

const asked = (question, id = question.id) => ({ type: 'asked', question: { ...question, id } });
const closed = (id) => ({ type: 'question-closed', id });
const show = (question, size) => new BandScreen([asked(question)], size).wait();

describe('only the user gives the band the keyboard', () => {
  test('typing goes on in the composer when a question appears', () => {
    const screen = new BandScreen([]).press('s').receive(asked(permission())).wait(5000).press('a', 'y');
    expect([screen.composer.text, screen.answers]).toEqual(['say', []]);
  });

  test('Tab and a key answer, and the keyboard goes back to the composer', () => {
    const screen = show(permission()).press('tab', 'y', 'h', 'i');
    expect([screen.composer.text, screen.answers]).toEqual(['hi', [[{ keys: ['y'] }]]]);
  });

  test("keys in Vim's normal mode do not answer", () => {
    const screen = new BandScreen([asked(permission())], undefined, { editorMode: 'vim' });
    screen.press('h', 'escape', 'y', 'y', 'n', 'a', 'y');
    expect([screen.composer.text, screen.answers]).toEqual(['hy', []]);
  });

  test('Esc hands it back', () => {
    expect(show(permission()).press('tab', 'escape', 'y').composer.text).toBe('y');
  });

  test('a key meant for one question does not answer the next', () => {
    const screen = new BandScreen([asked(permission(), 'one'), asked(permission(), 'two')]).press('tab');
    expect(screen.receive(closed('one')).wait().press('y').answers).toEqual([]);
  });

  test('a paste goes to the composer', () => {
    const screen = show(permission()).press('tab').input({ type: 'paste', text: 'y' });
    expect([screen.composer.text, screen.answers]).toEqual(['y', []]);
  });
});

describe('clicks', () => {
  test('do nothing in the first half second, and then answer once', () => {
    const screen = new BandScreen([asked(permission())]).wait(499).click('Yes');
    expect([screen.answers, screen.focus.part]).toEqual([[], 'composer']);
    expect(screen.wait(1).click('Yes').click('Yes').answers).toEqual([[{ keys: ['y'] }]]);
  });

  test('do nothing when the button went down on another question', () => {
    const screen = new BandScreen([asked(permission(), 'one'), asked(permission(), 'two')]).wait();
    expect(screen.mouse('press', 'Yes').receive(closed('one')).wait().mouse('release', 'Yes').answers).toEqual([]);
  });

  test('can try again after a refusal', async () => {
    const screen = show(permission());
    screen.refusal = 'The link is down.';
    screen.click('Yes').refusal = undefined;
    await expect.poll(() => screen.errors).toContain('The link is down.');
    expect(screen.click('Yes').answers).toHaveLength(1);
  });
});

test('a refusal takes a reason, which outlasts a look at the rows', async () => {
  const screen = show(permission()).press('tab', 'n', ...'yarn', 'escape', 'n');
  await expectSnapshot('band/reason', screen.text);
  expect(screen.view.cursor).toEqual({ x: 6, y: 4 });
  expect(screen.press('enter').answers).toEqual([[{ keys: ['n'], text: 'yarn' }]]);
});

test('a long message is edited in place', () => {
  const message = numberedLines(30);
  const screen = show(editable(message), { width: 40, height: 10 }).press('tab', 'e', 'ctrl+j', '!');
  expect(screen.view.rows).toHaveLength(10);
  expect(screen.press('enter').answers).toEqual([[{ keys: ['e'], text: `${message}\n!` }]]);
});

test('several steps: going back, ticking, and a text that is required', async () => {
  const screen = show(asking(DATABASE, CHECKS)).press('tab', '1', 'left', 'down', 'enter', 'space', '2', '3', '2');
  await expectSnapshot('band/multiple', screen.text);
  expect(screen.press('o', 'enter').answers).toEqual([]);
  expect(screen.press('x', 'enter').answers).toEqual([[{ keys: ['2'] }, { keys: ['1', '3', 'o'], text: 'x' }]]);
});

test('a multiple choice is answered with the mouse alone', () => {
  const screen = show(asking(CHECKS)).click('Done').click('Lint').click('Tests').click('Done');
  expect(screen.answers).toEqual([[{ keys: ['1', '3'] }]]);
});

test('the rule names who asks, and how many wait', async () => {
  const question = permission('npm run lint', { asker: 'review › style' });
  await expectSnapshot('band/permission', new BandScreen([asked(question), asked(question, 'next')]).text);
});

test('what does not fit is paged, by key, wheel and click', async () => {
  const screen = show(permission(numberedLines(20)), { width: 39, height: 9 });
  await expectSnapshot('band/paged-details', screen.text);
  expect(screen.click('more lines').text).toContain('line-3.');
  expect(screen.press('pagedown').text).toContain('line-5.');
  expect(screen.mouse('wheel-up', 'Yes').text).toContain('line-3.');
  expect(screen.answers).toEqual([]);
});

test('in a short pane the title joins the rule, so that every row of a request shows', async () => {
  await expectSnapshot('band/short', show(permission(numberedLines(20)), { width: 39, height: 7 }).text);
});

test('a question that has no room cannot be answered blind', () => {
  expect(show(permission(), { width: 40, height: 2 }).press('tab', 'y').answers).toEqual([]);
});

test('an unchanged band gives the very same rows', () => {
  const screen = show(permission());
  expect(screen.view.rows).toBe(screen.view.rows);
});
