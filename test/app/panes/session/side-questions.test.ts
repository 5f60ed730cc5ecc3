import { expect, test } from 'vitest';
import { Overlays } from '../../../../src/app/overlays/overlays.ts';
import { SideQuestions } from '../../../../src/app/panes/session/side-questions.ts';
import { rowsText } from '../../../support/component.tsx';

function openPane() {
  const [calls, toasts, copied, overlays] = [[], [], [], new Overlays(() => {})];
  const call = (_, params) => new Promise((resolve, reject) => calls.push({ ...params, resolve, reject }));
  const ui = {
    overlays,
    toast: (text) => toasts.push(text),
    copy: (text) => copied.push(text),
  };
  const session = { name: 'main', summary: { info: { conversation: 'one' } }, call };
  const page = () => rowsText(overlays.top.draw({ width: 40, height: 20 }).rows).trim();
  return { questions: new SideQuestions(ui, session), ui, session, calls, toasts, copied, page };
}

test('an answer that comes after the page is closed is kept, and informs the next question until /clear', async () => {
  const pane = openPane();
  const first = pane.questions.ask('Why?');
  expect(pane.page()).toBe('❯ Why?\n\n◐ Answering');
  pane.ui.overlays.closeAll();
  pane.calls[0].resolve('**Because**');
  await first;
  expect(pane.toasts).toEqual([expect.stringContaining('/btw shows it')]);

  await pane.questions.ask('');
  pane.ui.overlays.handle({ type: 'key', name: 'c', text: 'c' });
  expect([pane.page(), pane.copied]).toEqual(['❯ Why?\n\nBecause', ['**Because**']]);
  void pane.questions.ask('How?');
  expect(pane.calls[1].history).toEqual([{ question: 'Why?', response: '**Because**' }]);

  pane.session.summary.info.conversation = 'two';
  await expect(pane.questions.ask('')).rejects.toThrow('Write a question');
});

test('a question that fails closes its page and is not kept', async () => {
  const pane = openPane();
  const asked = pane.questions.ask('Why?');
  pane.calls[0].reject(new Error('Overloaded'));
  await expect(asked).rejects.toThrow('Overloaded');
  expect(pane.ui.overlays.top).toBeUndefined();
  await expect(pane.questions.ask('')).rejects.toThrow('Write a question');
});
