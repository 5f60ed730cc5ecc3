import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { KeyboardFocus } from '../../../../src/app/panes/session/focus.ts';
import { Strip } from '../../../../src/app/panes/session/strip.tsx';
import { GUARD_MS } from '../../../../src/app/question/guard.ts';
import { Parts } from '../../../../src/screen/parts.ts';
import { rowText, targetAt } from '../../../../src/screen/rows.ts';
import { expectSnapshot, rowsText } from '../../../support/component.tsx';
import { sessionInfo } from '../../../support/session.ts';

beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'] }));
afterEach(() => void vi.useRealTimers());

const permission = (command, summaryIsWhole = true) => ({
  id: command,
  kind: 'permission',
  askedAt: 0,
  summary: `wants to run ${command}`,
  summaryIsWhole,
  steps: [
    {
      title: 'Run this command?',
      details: [{ kind: 'code', text: command }],
      choices: [
        { key: 'y', head: 'Yes', verdict: 'allow' },
        { key: 'n', head: 'No', verdict: 'deny' },
      ],
    },
  ],
});

/** A thread's strip, over sub-threads that each wait on the question under their name. */
function setUp(questions, width = 60) {
  const answers = [];
  const sessionOf = (name, thread, question) => ({
    id: name,
    key: name,
    name,
    summary: {
      info: sessionInfo({ id: name, name, thread }),
      status: 'waiting',
      questions: question ? [question] : [],
    },
    call: async (_, { question: id, answer }) => answers.push(`${name}: ${id}: ${answer[0].keys}`),
  });
  const lead = sessionOf('lead', { role: 'thread', ask: true });
  const subThreads = Object.entries(questions).map(([name, question]) =>
    sessionOf(name, { role: 'sub', thread: 'lead' }, question),
  );
  const ui = { parts: new Parts(), hosts: { sessions: [lead, ...subThreads] }, attempt: () => {} };
  onTestFinished(() => ui.parts.close());
  const focus = new KeyboardFocus();
  const strip = new Strip(ui, lead, focus, { type() {} });
  const room = { width, height: 12 };
  const rows = () => {
    strip.update();
    return strip.draw(room).rows;
  };
  const press = (name) => strip.handle({ type: 'key', name, text: name.length === 1 ? name : undefined });
  const click = (word, whileDown = () => {}) => {
    rows();
    strip.mouse({ type: 'mouse', action: 'press' });
    whileDown();
    const row = rows().find((each) => rowText(each).includes(word));
    if (!strip.mouse({ type: 'mouse', action: 'release' })) targetAt(row, rowText(row).indexOf(word))?.onClick();
  };
  const waitOutGuard = () => {
    rows();
    vi.advanceTimersByTime(GUARD_MS);
  };
  const askAnother = () => {
    subThreads[0].summary.questions = [permission('rm -rf .')];
  };
  return { focus, answers, rows, press, click, waitOutGuard, askAnother, room };
}

test('allow and deny are offered only beside the whole of what they decide', async () => {
  const { rows } = setUp({
    docs: permission('npm run docs:build'),
    api: permission('npm test -- --coverage && rm -rf coverage'),
    tests: permission('make', false),
    lint: permission('npm run lint'),
    deploy: permission('make deploy'),
  });
  await expectSnapshot('thread/strip', rowsText(rows()));
});

test('a click answers only once the rows have stood still, and only once', () => {
  const { answers, click, waitOutGuard } = setUp({ docs: permission('make') });
  click('allow');
  expect(answers).toEqual([]);
  waitOutGuard();
  click('deny');
  click('allow');
  expect(answers).toEqual(['docs: make: n']);
});

test.each([
  ['the sub-thread asks something else', ({ askAnother }) => askAnother()],
  ['the band under the strip moves it', ({ room }) => room.height--],
])('a click does nothing when, with the button down, %s', (_, change) => {
  const scene = setUp({ docs: permission('make') });
  scene.waitOutGuard();
  scene.click('allow', () => change(scene));
  expect(scene.answers).toEqual([]);
});

test('it never takes more room than it is given, and keeps the rows longest', () => {
  const { rows, room } = setUp({ docs: permission('make'), api: permission('npm test') });
  const heights = [4, 3, 2, 1, 0];
  const drawn = heights.map((height) => Object.assign(room, { height }) && rows());
  expect(drawn.map(({ length }) => length)).toEqual(heights);
  expect(rowsText(drawn[3])).toContain('docs wants');
});

test('keys reach a question only after Tab, which goes through them and then back to the composer', async () => {
  const { focus, answers, rows, press, waitOutGuard } = setUp({
    docs: permission('make'),
    api: permission('npm test'),
  });
  expect(press('y')).toBe(false);
  press('tab');
  await expectSnapshot('thread/strip-open', rowsText(rows()));
  press('tab');
  press('tab');
  expect(focus.part).toBe('composer');
  for (const key of ['tab', 'tab']) press(key);
  waitOutGuard();
  press('y');
  expect(press('y')).toBe(false);
  expect(answers).toEqual(['api: npm test: y']);
});

test('a key meant for one question never answers the one that replaced it', () => {
  const { answers, press, askAnother } = setUp({ docs: permission('make') });
  press('tab');
  askAnother();
  expect(press('y')).toBe(false);
  expect(answers).toEqual([]);
});
