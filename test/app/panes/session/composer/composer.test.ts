import { describe, expect, test, vi } from 'vitest';
import { PNG, scratchFolder } from '../../../../support/scratch.ts';
import { never, openDesk, settle } from './desk.ts';

const LOG = 'line\n'.repeat(20);
const refuse = (reason) => () => Promise.reject(new Error(reason));

async function restarted(desk, options) {
  await desk.composer.flush();
  await settle();
  const next = openDesk({ store: desk.store, ...options });
  await settle();
  return next;
}

test('keys that it has no use for are left to the pane', () => {
  const desk = openDesk();
  for (const name of ['escape', 'tab', 'shift+tab', 'ctrl+c', 'enter', 'up']) expect(desk.press(name)).toBe(false);
  desk.type('text');
  expect([desk.press('escape'), desk.press('ctrl+c'), desk.composer.text]).toEqual([false, true, '']);
  desk.press('up');
  expect(desk.composer.text).toBe('text');
});

describe('a draft', () => {
  test('comes back with its chips and caret, and typing does not store a chip again', async () => {
    const desk = openDesk();
    desk.paste(LOG);
    await desk.composer.flush();
    desk.type(' why?');
    desk.press('left');
    const next = await restarted(desk);
    expect(desk.kept.filter((value) => value.includes('line\\n'))).toHaveLength(1);
    next.type(' so');
    expect(next.composer.text).toBe(`${LOG} why so?`);
  });

  test('and keys typed before it arrives are both kept', async () => {
    const desk = openDesk();
    desk.type('stored ');
    let arrive = () => {};
    const next = await restarted(desk, { loading: new Promise((resolve) => (arrive = resolve)) });
    next.type('early');
    const flushed = next.composer.flush();
    arrive();
    await flushed;
    expect((await restarted(next)).composer.text).toBe('stored early');
  });

  test('is what is saved while an offer shows, and returns after it', async () => {
    const desk = openDesk();
    desk.type('mine');
    desk.composer.offer('first');
    desk.composer.offer('second');
    expect(desk.composer.offered).toBe('second');
    expect((await restarted(desk)).composer.text).toBe('mine');
    desk.composer.withdrawOffer();
    expect(desk.composer.text).toBe('mine');
  });

  test('is saved with an edited offer, and returns once that is sent', async () => {
    const desk = openDesk();
    desk.type('mine');
    desk.composer.offer('pick');
    desk.type('!');
    desk.composer.withdrawOffer();
    const next = await restarted(desk);
    next.press('enter');
    expect([next.callsTo('send')[0].text, next.composer.text]).toEqual(['pick!', 'mine']);
  });

  test('keeps its height under an offer', () => {
    const desk = openDesk();
    desk.paste('one\ntwo');
    desk.draw();
    desk.composer.offer('yes');
    expect(desk.screen()).toBe('❯ yes\n');
  });

  test('returns when an offer is deleted', () => {
    const desk = openDesk();
    desk.type('mine');
    desk.composer.offer('ok');
    desk.press('backspace', 'backspace');
    expect(desk.composer.text).toBe('mine');
  });

  test('of one UI is not touched by another, and the next UI inherits both', async () => {
    const one = openDesk({ answers: { send: never } });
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
    const desk = openDesk();
    desk.paste(LOG);
    await desk.composer.flush();
    desk.type('more');
    await desk.composer.flush();
    const { shelf } = openDesk({ store: desk.store, loading: never() });
    expect(shelf.orphaned).toEqual([{ session: 'box/one', hasOutbox: false }]);
    shelf.discardOrphaned('box/one');
    expect([...desk.store.keys()]).toEqual([]);
  });

  test('is stashed for one message', () => {
    const desk = openDesk();
    desk.type('long thought');
    desk.press('ctrl+s');
    desk.type('x');
    desk.press('backspace');
    expect(desk.screen()).toBe('  Draft set aside. Ctrl+S brings it back.\n❯');
    desk.type('quick question');
    desk.press('enter');
    expect(desk.composer.text).toBe('long thought');
  });
});

describe('a message', () => {
  test('that is refused comes back with the reason, before what was typed since', async () => {
    const desk = openDesk({ answers: { send: refuse('The disk is full.') } });
    desk.paste(LOG);
    desk.press('enter');
    desk.type('next');
    await settle();
    desk.type(' one');
    expect(desk.screen()).toBe('✕ Not sent: The disk is full.\n❯ [Pasted 20 lines]\n  next one');
    expect((await restarted(desk)).callsTo('send')).toEqual([]);
  });

  test('with no answer is shown as kept, and the next client sends it under the same id', async () => {
    const desk = openDesk({ answers: { send: never } });
    desk.setLink('down');
    desk.type('hello');
    desk.press('enter');
    await vi.waitFor(() => expect(desk.screen()).toBe('◐ Kept until box is back: hello\n❯'), { timeout: 10_000 });
    const next = await restarted(desk);
    expect(next.callsTo('send')).toEqual(desk.callsTo('send'));
    expect((await restarted(next)).callsTo('send')).toEqual([]);
  });

  test('to a server that has ended keeps its id until the link is back', async () => {
    const send = vi.fn().mockRejectedValueOnce(new Error('No server'));
    const desk = openDesk({ answers: { send } });
    desk.setLink('ended');
    desk.type('hello');
    desk.press('enter');
    await settle();
    desk.setLink('up');
    await settle();
    const [first, second] = desk.callsTo('send');
    expect([second, desk.composer.text]).toEqual([first, '']);
  });

  test('is taken back from the queue with its chips', async () => {
    const desk = openDesk();
    desk.paste(LOG);
    desk.press('enter');
    await settle();
    desk.session.state.queue = [{ ...desk.callsTo('send')[0], origin: { kind: 'user' } }];
    desk.press('up');
    await settle();
    expect(desk.screen()).toBe('❯ [Pasted 20 lines]');
  });

  test('is never made a command by what a chip hides', () => {
    const run = vi.fn();
    const desk = openDesk({ commands: [{ slash: ['close'], run }] });
    for (const start of ['!rm x\n', '/close\n']) {
      desk.paste(start + LOG);
      desk.press('enter');
    }
    expect([desk.callsTo('send').length, desk.callsTo('runShell'), run.mock.calls]).toEqual([2, [], []]);
  });
});

test('history outlives the client, holds each message once, and gives the draft back', async () => {
  const desk = openDesk();
  for (const text of ['one', 'two', 'one']) {
    desk.type(text);
    desk.press('enter');
  }
  const next = await restarted(desk);
  next.type('draft');
  const seen = ['up', 'up', 'up', 'down', 'down'].map((key) => next.press(key) && next.composer.text);
  expect(seen).toEqual(['one', 'two', 'two', 'one', 'draft']);
});

describe('a shell command', () => {
  test('shows as running until Esc stops it', async () => {
    const desk = openDesk({ answers: { runShell: never } });
    desk.type('!npm test');
    desk.press('enter');
    expect(desk.screen()).toBe('◐ Running, Esc stops it: npm test\n❯');
    expect([desk.press('escape'), desk.callsTo('stopShell').length]).toEqual([true, 1]);
  });

  test('is not kept for a link that is down', async () => {
    const desk = openDesk();
    desk.setLink('down');
    desk.type('!make deploy');
    desk.press('enter');
    await settle();
    expect([desk.callsTo('runShell'), desk.composer.text]).toEqual([[], '!make deploy']);
  });
});

describe("an image's path", () => {
  test('becomes a chip when it is pasted, and text again on undo', () => {
    const path = `${scratchFolder({ 'shot.png': PNG })}/shot.png`;
    const desk = openDesk();
    desk.paste(path);
    expect(desk.screen()).toBe('❯ [Image shot.png]');
    desk.press('ctrl+_');
    expect(desk.composer.text).toBe(path);
  });

  test("reads nothing when it comes in a server's text", async () => {
    const path = `${scratchFolder({ 'shot.png': PNG })}/shot.png`;
    const desk = openDesk();
    await desk.composer.takeBack({ id: 'a', text: path, origin: { kind: 'user' } });
    desk.press('enter');
    desk.composer.setText(path);
    desk.press('enter');
    expect(desk.callsTo('send').map(({ images }) => images)).toEqual([[], []]);
  });
});
