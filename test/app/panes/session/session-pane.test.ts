import { queryObjects } from 'node:v8';
import { describe, expect, test, vi } from 'vitest';
import { drawScreen } from '../../../../src/app/frame/frame.ts';
import { SessionPane } from '../../../../src/app/panes/session/session-pane.ts';
import { FRAMES_KEPT_UNDRAWN } from '../../../../src/screen/parts.ts';
import { permission } from '../../../question/samples.ts';
import { startClient } from '../../client.ts';

const ownerIn = (client) => client.app.paneOf(client.sessions.main).focus.part;

function besideOther(client) {
  client.app.tile([client.sessions.main, client.sessions.other]);
  return client.wait(10);
}

describe('the keyboard', () => {
  test('is with one part at a time', () => {
    const client = startClient().ask('main', permission()).ask('sub', permission(), 'theirs').wait();
    const steps = [['tab'], ['ctrl+b', '['], ['tab'], ['q'], ['ctrl+b', 'tab'], ['escape']];
    expect(steps.map((keys) => ownerIn(client.press(...keys)))).toEqual([
      'band',
      'transcript',
      'transcript',
      'composer',
      'band',
      'composer',
    ]);
  });

  test('goes from the band to the strip, and then back to the composer', async () => {
    const client = startClient().ask('main', permission()).ask('sub', permission(), 'theirs').wait().press('tab');
    await client.app.runCommand('thread-answer');
    expect([ownerIn(client), ownerIn(client.press('escape'))]).toEqual(['strip', 'composer']);
  });

  test('goes back to copy mode after a question that was reached from there', () => {
    const client = startClient().ask('main', permission()).wait().press('ctrl+b', '[').press('ctrl+b', 'tab', 'y');
    expect([client.answers, ownerIn(client)]).toEqual([['permission: y'], 'transcript']);
  });

  test.each(['main', 'sub'])('leaves a question of %s with the focus, and does not come back with it', (name) => {
    const client = besideOther(startClient()).ask(name, permission()).wait().press('tab');
    client.press('ctrl+b', 'right').press('ctrl+b', 'left').wait().press('y');
    expect([client.answers, client.composer.text]).toEqual([[], 'y']);
  });
});

describe('drawing', () => {
  test('opens no pane, closes no slot, moves no focus and sends no request', async () => {
    const client = (await startClient().subscribe()).ask('main', permission()).wait().press('tab');
    const { app, sessions } = client;
    const draw = () => drawScreen(app, app.terminal.size, { isPrefixArmed: false });
    const calls = client.calls.length;
    // All that a frame has to act on: a page that is not here, a lost focus, a pane to open and one that is gone.
    sessions.main.restart({ ...sessions.main.state, page: 1 });
    app.tile([sessions.other, sessions.main, { key: '/gone' }]);
    const { workspace } = app.windows;
    draw();
    expect([client.calls.slice(calls), app.windows.workspace, ownerIn(client)]).toEqual([[], workspace, 'band']);

    client.wait(10);
    expect(client.callsTo('page')).toEqual([{ session: 'main', page: 0 }]);
    expect(client.callsTo('watch').at(-1).session).toBe('other');
    expect([app.windows.geometry.slots.length, ownerIn(client)]).toEqual([2, 'composer']);
  });
});

describe("a closed session's pane", () => {
  test('leaves its slot, and is freed', async () => {
    const client = besideOther(await startClient().subscribe());
    const countPanes = () => queryObjects(SessionPane, { format: 'count' });
    client.press('ctrl+b', 'right').type('unsent').wait();
    const before = countPanes();
    client.announce('other', null);
    for (let frame = 0; frame <= FRAMES_KEPT_UNDRAWN; frame++) client.receive('main');
    await vi.advanceTimersByTimeAsync(1000);
    expect(client.app.windows.geometry.slots).toHaveLength(1);
    expect(countPanes()).toBe(before - 1);
  });

  test('is not the pane of the session once that is reopened', async () => {
    const client = await startClient().subscribe();
    const { app, sessions } = client;
    const closed = app.paneOf(sessions.other);
    client.announce('other', null);
    expect(() => app.paneOf(sessions.other)).toThrow('other has been closed.');
    client.announce('other', sessions.other.summary);
    expect(app.paneOf(app.hosts.get('/other')).session).not.toBe(closed.session);
  });
});

test('a pane that no slot holds keeps its draft, and its session is not watched', () => {
  const client = startClient().type('half a thought');
  client.app.show(client.sessions.other);
  expect([client.wait(10).callsTo('unwatch'), client.composer.text]).toEqual([[{ session: 'main' }], 'half a thought']);
});
