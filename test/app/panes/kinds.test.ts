import { readFileSync } from 'node:fs';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { fromSaved, toSaved } from '../../../src/app/layout/saved.ts';
import { split } from '../../../src/app/layout/workspace.ts';
import { Client, startClient } from '../client.ts';
import { noteEvents } from './note.ts';

// The one line that registers a kind.
vi.mock('../../../src/app/panes/kinds.ts', async (original) => ({
  PANE_KINDS: [...(await original()).PANE_KINDS, (await import('./note.ts')).noteKind],
}));

beforeEach(() => void noteEvents.splice(0));

const slot = (id, more) => ({ kind: 'slot', id, session: null, ...more });
const besideMain = (second) => ({
  windows: [{ kind: 'split', axis: 'across', ratio: 0.5, first: slot(1, { session: '/main' }), second }],
  recent: [2, 1],
});
const lastSaved = (client) => client.wait().callsTo('saveLayout').at(-1).layout;

function openNote(client) {
  client.app.windows.change((workspace) => split(workspace, 'across'));
  return client.press('ctrl+b', 'N').wait(10);
}

describe('a new kind of pane', () => {
  test('is drawn under its title, and gets the keys while it has the focus', () => {
    const client = openNote(startClient()).type('milk').wait(10);
    expect(client.text).toMatch(/milk.*Note todo/s);
    client.press('ctrl+b', 'left').type('hello').click('milk').type(' and tea').wait(10);
    expect([client.composer.text, client.text]).toEqual(['hello', expect.stringContaining('milk and tea')]);
  });

  test('has its command in the palette', () => {
    expect(startClient().press('ctrl+b', ':').type('the note').text).toContain('Open the note');
  });

  test('is saved as what 0.1.0 reads as an empty slot, and restored with its state', async () => {
    const first = new Client();
    const layout = lastSaved(openNote(first).type('milk'));
    first.close();
    expect(layout).toEqual(besideMain(slot(2, { pane: { kind: 'note', key: 'todo', state: 'milk' } })));
    expect((await startClient().restore(layout)).type('!').text).toContain('milk!');
  });

  test('hears when it is in view, and is freed with its slot', async () => {
    const client = openNote(startClient()).press('ctrl+b', 'left').press('ctrl+b', 'z').press('ctrl+b', 'right');
    expect(noteEvents).toEqual(['shown', 'hidden', 'shown']);
    client.press('ctrl+b', 'x');
    expect(noteEvents.slice(3)).toEqual(['hidden', 'disposed']);
    expect(client.text).not.toContain('Note');
  });

  test('is saved, hidden and disposed of when the UI ends', async () => {
    const client = openNote(startClient()).wait();
    Object.assign(client.replies, { ping: null, saveLayout: null });
    client.app.panes.focused.handle({ type: 'paste', text: 'last words' });
    void client.app.quit('');
    expect(client.callsTo('saveLayout').at(-1).layout.windows[0].second.pane.state).toBe('last words');
    expect(noteEvents).toEqual(['shown', 'hidden', 'disposed']);
  });
});

describe('a saved layout', () => {
  test('of version 0.1.0 opens, and is saved in the same form', () => {
    const { layout } = JSON.parse(readFileSync(new URL('../../fixtures/stores/1/state.json', import.meta.url), 'utf8'));
    const workspace = fromSaved(layout);
    expect(workspace.windows[0].first.pane).toEqual({ kind: 'session', key: layout.windows[0].first.session });
    expect(JSON.stringify(toSaved(workspace))).toBe(JSON.stringify(layout));
  });

  test('keeps a pane of an unknown kind, which takes no keys and can be closed', async () => {
    const unknown = slot(2, { pane: { kind: 'chart', key: 'a', state: [1] } });
    const client = (await startClient().restore(besideMain(unknown))).type('abc');
    expect(client.text.replace(/\s+/g, ' ')).toContain('has no chart pane');
    expect(lastSaved(client.press('ctrl+b', 'left').type('hi')).windows[0].second).toEqual(unknown);
    expect(client.composer.text).toBe('hi');
    expect(lastSaved(client.press('ctrl+b', 'right').press('ctrl+b', 'x')).windows).toEqual([
      slot(1, { session: '/main' }),
    ]);
  });

  test.each([7, 'note', {}, { kind: 'note' }, { kind: 1, key: 'a' }])('with the pane %j has an empty slot', (pane) => {
    expect(fromSaved(besideMain(slot(2, { pane }))).windows[0].second.pane).toBeNull();
  });
});
