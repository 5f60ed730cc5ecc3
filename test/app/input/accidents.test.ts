import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { confirm } from '../../../src/app/overlays/dialogs.ts';
import { GUARD_MS } from '../../../src/app/question/guard.ts';
import { gateOf, RELEASE } from '../../gate/samples.ts';
import { asking, DATABASE, editable, permission } from '../../question/samples.ts';
import { pasteBytes } from '../../support/keys.ts';
import { Client, startClient } from '../client.ts';

const RM = permission('rm a.txt', { summary: 'wants to run rm a.txt', summaryIsWhole: true });
const TRUST = { ...RM, kind: 'trust', steps: [{ title: 'Trust?', choices: RM.steps[0].choices.slice(0, 1) }] };
const SEED = Number(process.env.MULLION_TEST_SEED ?? 12);

const gateChange = (type, more) => ({ type: 'gate-changed', change: { type, ...more } });
const showGate = (client, name = 'main') =>
  client.receive(name, gateChange('armed', { gate: gateOf(RELEASE) }), gateChange('turn-ended'));
const askMany = (client, name, question = RM) => ['one', 'two', 'three'].map((id) => client.ask(name, question, id));
const openInbox = (client) => client.press('ctrl+b', 'i');

function openDialog(client) {
  const choices = [...'yabcf'].map((key) => ({ key, head: `Row ${key}` }));
  client.app.choose({ title: 'Go on?', choices }).then((answer) => answer && client.answers.push('dialog'));
  client.receive('main');
}

/** Every place where a question can show: what the user did before typing, and how the question then arrives. */
const PLACES = {
  band: { arrive: (client) => askMany(client, 'main') },
  'band, with a text to edit': { arrive: (client) => askMany(client, 'main', editable('Write the guide')) },
  trust: { arrive: (client) => client.ask('main', TRUST) },
  gate: { arrive: showGate },
  strip: { arrive: (client) => askMany(client, 'sub') },
  inbox: { before: openInbox, arrive: (client) => askMany(client, 'other') },
  'inbox, with a gate': { before: openInbox, arrive: (client) => showGate(client, 'other') },
  dialog: { arrive: openDialog },
};

async function withClient(run) {
  const client = new Client();
  try {
    run(client);
    await vi.advanceTimersByTimeAsync(0);
    return client.answers;
  } finally {
    client.close();
  }
}

describe.each(Object.entries(PLACES))('%s', (name, { before, arrive }) => {
  const words = 'and yes any no you always a y n 1 sly fix see @zzz src/ /mod нет фа'.split(' ');
  const piece = fc.tuple(fc.constantFrom(...words), fc.constantFrom(' ', ' ', '', '\t', '\t\t', '\t '));
  // A row's key as the very first thing, in a dialog or after a Tab, is how one answers on purpose.
  const openings = ['!ls ', '!', 'see ', 'then', '\tthe ', '\t!', ...(name === 'dialog' ? [] : ['and ', 'yes', 'no'])];
  const line = fc
    .tuple(fc.constantFrom(...openings), fc.array(piece, { maxLength: 4 }))
    .map(([opening, pieces]) => `${opening}${pieces.flat().join('')}\r`);
  // A gap of 0 puts a key in the same read as the one before.
  const gaps = fc.array(fc.constantFrom(0, 0, 15, 120, 499, 501, 900, 3000), { minLength: 1, maxLength: 6 });

  test('prose and shell commands answer nothing, at any speed and whenever the question arrives', {
    tags: 'slow',
  }, async () => {
    const typing = fc.array(line, { minLength: 1, maxLength: name === 'dialog' ? 1 : 2 });
    const property = fc.asyncProperty(typing, gaps, fc.nat(), async (lines, pauses, moment) => {
      const keys = [...lines.join('')];
      const arrival = moment % 2 ? 0 : (moment >> 1) % keys.length;
      const answers = await withClient((client) => {
        before?.(client);
        let read = '';
        for (const [index, key] of keys.entries()) {
          const pause = pauses[index % pauses.length];
          if (pause > 0 || index === arrival) client.type(read);
          if (pause > 0 || index === arrival) read = '';
          if (index === arrival) arrive(client);
          client.wait(pause);
          read += key;
        }
        client.type(read);
      });
      expect(answers).toEqual([]);
    });
    await fc.assert(property, { seed: SEED, numRuns: 40 });
  });

  test('a held key answers one question at most, and none that came after it went down', { tags: 'slow' }, async () => {
    const hold = fc.record({ delay: fc.integer({ min: 150, max: 700 }), every: fc.constantFrom(30, 90, 250) });
    const key = fc.constantFrom('enter', 'y', 'a', 'tab');
    const property = fc.asyncProperty(key, hold, fc.boolean(), fc.boolean(), async (held, pace, isSeen, tabs) => {
      const answers = await withClient((client) => {
        before?.(client);
        if (isSeen) arrive(client);
        client.wait();
        if (tabs) client.press('tab');
        client.press(held).wait(pace.delay);
        if (!isSeen) arrive(client);
        client.hold(held, { ...pace, delay: pace.every, repeats: 25 });
      });
      expect(answers.length).toBeLessThanOrEqual(isSeen ? 1 : 0);
    });
    await fc.assert(property, {
      seed: SEED,
      numRuns: 15,
      examples: [['enter', { delay: 150, every: 30 }, true, false]],
    });
  });

  test('keys answer at once when it has been seen, and not before', async () => {
    const keys = name === 'dialog' ? ['y'] : name.includes('gate') ? ['tab', 'y', 'enter'] : ['tab', 'y'];
    const after = (milliseconds) =>
      withClient((client) => {
        before?.(client);
        arrive(client);
        client.wait(milliseconds).press(...keys);
      });
    expect([(await after(GUARD_MS - 1)).length, (await after(GUARD_MS)).length]).toEqual([0, 1]);
  });
});

describe('Tab', () => {
  test.each(['main', 'sub'])("is the composer's while that holds text, and ^B Tab reaches a question of %s", (name) => {
    const client = startClient().ask(name, RM).wait().type('see @zzz\t and fix it').wait();
    expect([client.composer.text, client.answers]).toEqual(['see @zzz and fix it', []]);
    expect(client.text).toContain('^B Tab to answer');
    client.press('ctrl+b', 'tab', 'y');
    expect([client.composer.text, client.answers]).toEqual(['see @zzz and fix it', ['permission: y']]);
  });

  test('that starts the next line of a text is typing', () => {
    const client = startClient().ask('main', RM).wait().type('first\r\tand second');
    expect([client.composer.text, client.answers]).toEqual(['and second', []]);
  });

  test('within a reason stays there', () => {
    const client = startClient().ask('sub', RM).wait().type('\tnuse sr\tand\r');
    expect(client.answers).toEqual(['permission: n use srand']);
  });
});

describe("a letter that is no row's hands the keyboard back, and no letter is lost", () => {
  test.each([
    ['in the band', (client) => client.ask('main', RM).wait(), '\tfix it'],
    ["where a row's word starts with it", (client) => client.ask('main', editable('Hi')).wait(), '\tsee it'],
    ['after letters that came too soon', (client) => client.ask('main', RM), '\tany day'],
    ['after letters that picked a row', (client) => showGate(client).wait(), '\tyet more'],
    ['in the strip', (client) => client.ask('sub', RM), '\tany day'],
    ['in the inbox', (client) => openInbox(client.ask('other', RM)).wait(), 'any day'],
    ['in a dialog', openDialog, 'any day'],
  ])('%s', (_, show, typed) => {
    const client = startClient();
    show(client);
    client.type(typed);
    expect([client.composer.text, client.answers]).toEqual([typed.trim(), []]);
  });

  test('nor is a paste in the inbox', () => {
    const client = openInbox(startClient().ask('other', RM))
      .wait()
      .type(`${pasteBytes('log')}\ta`);
    expect([client.composer.text, client.answers]).toEqual(['loga', []]);
  });
});

describe('the guard on keys', () => {
  test('says that a key came too soon, and takes it again later', () => {
    const client = startClient().ask('main', RM).press('tab', 'y').wait(20);
    expect(client.text).toContain('too soon');
    expect(client.wait().press('y').answers).toEqual(['permission: y']);
  });

  test("covers a question that has just moved up into the strip's first row", () => {
    const client = startClient();
    askMany(client, 'sub');
    client.wait().receive('sub', { type: 'question-closed', id: 'one' }).press('tab', 'y');
    expect(client.answers).toEqual([]);
    expect(client.wait().press('y').answers).toEqual(['two: y']);
  });

  test('lets Enter, held in the inbox, answer only the first, even if the link stalls', () => {
    const client = startClient();
    askMany(client, 'other');
    openInbox(client).wait().hold('enter').wait(3000).type('\r'.repeat(100));
    expect(client.answers).toEqual(['one: y']);
  });

  test('keeps a held ^B a from choosing Always', () => {
    expect(startClient().ask('main', RM).wait().press('ctrl+b').hold('a').answers).toEqual([]);
  });

  test('keeps a held key, or a double click, from answering the next step', () => {
    const twice = asking(DATABASE, { ...DATABASE });
    const client = startClient().ask('main', twice, 'keys').ask('main', twice, 'clicks').wait().press('tab').hold('1');
    expect(client.answers).toEqual([]);
    client.wait().press('1').wait().click('Postgres').click('Postgres');
    expect(client.answers).toEqual(['keys: 1,1']);
  });

  test('does not slow a menu that the prefix opened', () => {
    const { app } = startClient().press('ctrl+b', 'x', 'p');
    expect(app.overlays.top).toBeUndefined();
  });

  test('keeps the dialog of a slash command, and a held Enter does not answer it', () => {
    const { app } = startClient().type('/exit ').hold('enter');
    expect(app.overlays.top.title).toBe('Close main?');
  });

  test('cancels a dialog that comes once the user is typing again', async () => {
    const client = startClient().type('why');
    expect(await confirm(client.app, 'Rewind?', 'Yes')).toBe(false);
    expect(client.wait().text).toContain('Cancelled, as you went on typing: Rewind?');
  });
});

describe('a click', () => {
  test.each([
    ['in the band', (client) => client.ask('main', RM), 'Yes'],
    ['in the inbox', (client) => openInbox(client.ask('other', RM)), 'Yes'],
    ['in the strip', (client) => client.ask('sub', RM), 'rm a.txt'],
  ])('on blank space %s neither answers nor takes the keyboard', (_, show, row) => {
    const client = show(startClient()).wait().click(row, 20).wait().type('and');
    expect([client.composer.text, client.answers]).toEqual(['and', []]);
  });

  test("on a question's text gives it the keyboard, over a draft", () => {
    const client = startClient().ask('main', RM).type('draft').wait().click('Run this command?').press('y');
    expect([client.composer.text, client.answers]).toEqual(['draft', ['permission: y']]);
  });
});

describe.each([
  ['band', (client) => client.ask('main', RM)],
  ['strip', (client) => client.ask('sub', RM)],
  ['inbox', (client) => openInbox(client.ask('other', RM))],
])('on a bad link, the %s', (_, show) => {
  test('shows that an answer was refused, keeps its text, and takes it again', async () => {
    const client = show(startClient()).wait();
    client.refusal = 'The link is down.';
    client.type('\tnkeep it\r');
    await vi.advanceTimersByTimeAsync(1000);
    expect(client.text).toContain('The link is down.');
    client.refusal = undefined;
    expect(client.press('tab', 'enter').answers).toEqual(['permission: n keep it']);
  });

  test('says that an answer is on its way, and sends no second one', () => {
    const client = show(startClient()).wait();
    client.isSilent = true;
    client.press('tab', 'y').wait().press('tab', 'a').wait(20);
    expect(client.text).toMatch(/Sending your answer.*already on its way/s);
    expect(client.answers).toEqual(['permission: y']);
  });
});

test.each([
  ['band', 'main'],
  ['strip', 'sub'],
])('a question in the %s loses the keyboard when its pane goes out of view', (_, asker) => {
  const client = startClient().ask(asker, RM).wait().press('tab').wait();
  for (const name of ['other', 'main']) {
    client.app.show(client.sessions[name]);
    client.wait();
  }
  client.press('y').wait().press('enter').wait();
  expect(client.answers).toEqual([]);
});
