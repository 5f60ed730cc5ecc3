import { describe, expect, test, vi } from 'vitest';
import { PNG, scratchFolder } from '../../../../support/scratch.ts';
import { flushPromises, never, openComposer } from './harness.ts';

const LOG = 'line\n'.repeat(20);
const refuse = (reason) => () => Promise.reject(new Error(reason));

async function restarted(view, options) {
  await view.composer.flush();
  await flushPromises();
  const next = openComposer({ store: view.store, ...options });
  await flushPromises();
  return next;
}

test('keys that it has no use for are left to the pane', () => {
  const view = openComposer();
  for (const name of ['escape', 'tab', 'shift+tab', 'ctrl+c', 'enter', 'up']) expect(view.press(name)).toBe(false);
  view.type('text');
  expect([view.press('escape'), view.press('ctrl+c'), view.composer.text]).toEqual([false, true, '']);
  view.press('up');
  expect(view.composer.text).toBe('text');
});

describe('a draft', () => {
  test('comes back with its chips and caret, and typing does not store a chip again', async () => {
    const view = openComposer();
    view.paste(LOG);
    await view.composer.flush();
    view.type(' why?');
    view.press('left');
    const next = await restarted(view);
    expect(view.kept.filter((value) => value.includes('line\\n'))).toHaveLength(1);
    next.type(' so');
    expect(next.composer.text).toBe(`${LOG} why so?`);
  });

  test('and keys typed before it arrives are both kept', async () => {
    const view = openComposer();
    view.type('stored ');
    let arrive = () => {};
    const next = await restarted(view, { loading: new Promise((resolve) => (arrive = resolve)) });
    next.type('early');
    const flushed = next.composer.flush();
    arrive();
    await flushed;
    expect((await restarted(next)).composer.text).toBe('stored early');
  });

  test('is what is saved while an offer shows, and returns after it', async () => {
    const view = openComposer();
    view.type('mine');
    view.composer.offer('first');
    view.composer.offer('second');
    expect(view.composer.offered).toBe('second');
    expect((await restarted(view)).composer.text).toBe('mine');
    view.composer.withdrawOffer();
    expect(view.composer.text).toBe('mine');
  });

  test('is saved with an edited offer, and returns once that is sent', async () => {
    const view = openComposer();
    view.type('mine');
    view.composer.offer('pick');
    view.type('!');
    view.composer.withdrawOffer();
    const next = await restarted(view);
    next.press('enter');
    expect([next.callsTo('send')[0].text, next.composer.text]).toEqual(['pick!', 'mine']);
  });

  test('keeps its height under an offer', () => {
    const view = openComposer();
    view.paste('one\ntwo');
    view.draw();
    view.composer.offer('yes');
    expect(view.screen()).toBe('❯ yes\n');
  });

  test('returns when an offer is deleted', () => {
    const view = openComposer();
    view.type('mine');
    view.composer.offer('ok');
    view.press('backspace', 'backspace');
    expect(view.composer.text).toBe('mine');
  });

  test('of one UI is not touched by another, and the next UI inherits both', async () => {
    const one = openComposer({ answers: { send: never } });
    one.type('on its way');
    one.press('enter');
    one.type('first');
    const two = await restarted(one, { beside: [one] });
    expect([two.composer.text, two.callsTo('send')]).toEqual(['', []]);
    two.type('second');
    const next = await restarted(two);
    expect([next.composer.text, next.callsTo('send')]).toEqual(['second', one.callsTo('send')]);
    next.press('enter');
    expect(next.composer.text).toBe('first');
  });

  test('that is forgotten leaves nothing behind', async () => {
    const view = openComposer();
    view.paste(LOG);
    await view.composer.flush();
    view.type('more');
    await view.composer.flush();
    const { drafts } = openComposer({ store: view.store, loading: never() });
    expect(drafts.orphaned).toEqual([{ session: 'box/one', hasOutbox: false }]);
    drafts.discardOrphaned('box/one');
    expect([...view.store.keys()]).toEqual([]);
  });

  test('is stashed for one message', () => {
    const view = openComposer();
    view.type('long thought');
    view.press('ctrl+s');
    view.type('x');
    view.press('backspace');
    expect(view.screen()).toBe('  Draft set aside. Ctrl+S brings it back.\n❯');
    view.type('quick question');
    view.press('enter');
    expect(view.composer.text).toBe('long thought');
  });
});

describe('a message', () => {
  test('that is refused comes back with the reason, before what was typed since', async () => {
    const view = openComposer({ answers: { send: refuse('The disk is full.') } });
    view.paste(LOG);
    view.press('enter');
    view.type('next');
    await flushPromises();
    view.type(' one');
    expect(view.screen()).toBe('✕ Not sent: The disk is full.\n❯ [Pasted 20 lines]\n  next one');
    expect((await restarted(view)).callsTo('send')).toEqual([]);
  });

  test('with no answer is shown as kept, and the next client sends it under the same id', async () => {
    const view = openComposer({ answers: { send: never } });
    view.setLink('down');
    view.type('hello');
    view.press('enter');
    await vi.waitFor(() => expect(view.screen()).toBe('◐ Kept until box is back: hello\n❯'), { timeout: 10_000 });
    const next = await restarted(view);
    expect(next.callsTo('send')).toEqual(view.callsTo('send'));
    expect((await restarted(next)).callsTo('send')).toEqual([]);
  });

  test('to a server that has ended keeps its id until the link is back', async () => {
    const send = vi.fn().mockRejectedValueOnce(new Error('No server'));
    const view = openComposer({ answers: { send } });
    view.setLink('ended');
    view.type('hello');
    view.press('enter');
    await flushPromises();
    view.setLink('up');
    await flushPromises();
    const [first, second] = view.callsTo('send');
    expect([second, view.composer.text]).toEqual([first, '']);
  });

  test('is taken back from the queue with its chips', async () => {
    const view = openComposer();
    view.paste(LOG);
    view.press('enter');
    await flushPromises();
    view.session.state.queue = [{ ...view.callsTo('send')[0], origin: { kind: 'user' } }];
    view.press('up');
    await flushPromises();
    expect(view.screen()).toBe('❯ [Pasted 20 lines]');
  });

  test('is never made a command by what a chip hides', () => {
    const run = vi.fn();
    const view = openComposer({ commands: [{ slash: ['close'], run }] });
    for (const start of ['!rm x\n', '/close\n']) {
      view.paste(start + LOG);
      view.press('enter');
    }
    expect([view.callsTo('send').length, view.callsTo('runShell'), run.mock.calls]).toEqual([2, [], []]);
  });
});

test('history outlives the client, holds each message once, and gives the draft back', async () => {
  const view = openComposer();
  for (const text of ['one', 'two', 'one']) {
    view.type(text);
    view.press('enter');
  }
  const next = await restarted(view);
  next.type('draft');
  const seen = ['up', 'up', 'up', 'down', 'down'].map((key) => next.press(key) && next.composer.text);
  expect(seen).toEqual(['one', 'two', 'two', 'one', 'draft']);
});

describe('a shell command', () => {
  test('shows as running until Esc stops it', async () => {
    const view = openComposer({ answers: { runShell: never } });
    view.type('!npm test');
    view.press('enter');
    expect(view.screen()).toBe('◐ Running, Esc stops it: npm test\n❯');
    expect([view.press('escape'), view.callsTo('stopShell').length]).toEqual([true, 1]);
  });

  test('is not kept for a link that is down', async () => {
    const view = openComposer();
    view.setLink('down');
    view.type('!make deploy');
    view.press('enter');
    await flushPromises();
    expect([view.callsTo('runShell'), view.composer.text]).toEqual([[], '!make deploy']);
  });
});

describe("an image's path", () => {
  test('becomes a chip when it is pasted, and text again on undo', () => {
    const path = `${scratchFolder({ 'shot.png': PNG })}/shot.png`;
    const view = openComposer();
    view.paste(path);
    expect(view.screen()).toBe('❯ [Image shot.png]');
    view.press('ctrl+_');
    expect(view.composer.text).toBe(path);
  });

  test("reads nothing when it comes in a server's text", async () => {
    const path = `${scratchFolder({ 'shot.png': PNG })}/shot.png`;
    const view = openComposer();
    await view.composer.takeBack({ id: 'a', text: path, origin: { kind: 'user' } });
    view.press('enter');
    view.composer.setText(path);
    view.press('enter');
    expect(view.callsTo('send').map(({ images }) => images)).toEqual([[], []]);
  });
});
