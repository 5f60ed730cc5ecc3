import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { planPrompt } from '../../../../../src/session/claude/prompts/plan.ts';
import { BandScreen } from './harness.ts';

const proposed = () => ({ type: 'asked', question: { ...planPrompt({ plan: 'Old' }).question, id: randomUUID() } });

test.each([
  ['saved', async () => 'New', 'New\n'],
  ['failed', () => Promise.reject(new Error('vi failed')), undefined],
])('keys meant for an editor that has %s do not approve the plan', async (_, editor, amended) => {
  const screen = new BandScreen([proposed()]);
  screen.editor = editor;
  await screen.press('tab', 'ctrl+g', 'y').wait(5000).settled;
  expect(screen.press('enter', 'a').answers).toEqual([]);
  expect(screen.wait().press('y').answers).toEqual([[{ keys: ['y'], amended }]]);
});

test('an edit shows wherever its plan does, and never on the next plan', async () => {
  const plan = proposed();
  const screen = new BandScreen([plan]);
  screen.editor = async () => 'New';
  await screen.press('tab', 'ctrl+g').settled;
  expect(new BandScreen([plan]).text).toMatch(/\(edited by you\)\s+New/);
  screen.receive({ type: 'question-closed', id: plan.question.id }, proposed());
  expect(screen.wait().press('tab', 'y').answers).toEqual([[{ keys: ['y'] }]]);
});
