import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { GUARD_MS } from '../../src/app/question/guard.ts';
import { findClaude } from '../../src/session/claude/binary.ts';
import { MENU_TEXT, printed, RELEASE } from '../gate/samples.ts';
import { bash, createWorld, Hold, tool } from '../support/index.ts';
import { until } from '../support/until.ts';

const DOCS = readFileSync(new URL('../../docs/gates.md', import.meta.url), 'utf8');
const FOLDER = '$HOME/.config/workflows/conversations/$CLAUDE_CODE_SESSION_ID';
const SHOW_VALUES =
  'echo "values:$CLAUDE_CODE_THINKING_DISPLAY_UPDATES,$(printenv CLAUDE_CODE_SILENT_TURN_REMINDER || echo unset)."';

const files = {
  'gate.sh': /```sh\n(.*?)```/s.exec(DOCS)[1],
  'gate.txt': printed(RELEASE),
  'mark.sh': `mkdir -p "${FOLDER}" && touch "${FOLDER}/workflow" && echo "folder:${FOLDER}"`,
  'values.sh': SHOW_VALUES,
};

async function start(options = {}) {
  const world = await createWorld({
    files,
    ...options,
    settings: { permissions: { allow: ['Bash'] }, ...options.settings },
  });
  await world.cli('new', '--name', 'main', '--permission-mode', 'default');
  // At a gate, `--wait` ends with the status that says the session is waiting.
  const say = (text) => world.tryCli('send', 'main', text, '--wait');
  const shown = async () => (await world.cli('show', 'main')).stdout;
  return { world, say, shown };
}

const lastRequest = (world) => world.model.requests.findLast(({ tools }) => tools.length > 0);

test("the documented script's gate is drawn, never read, kept over a restart, and answered by two clicks", async () => {
  const { world, say } = await start();
  world.model.on('Release', [{ tools: [bash('sh gate.sh')] }, 'Your call.']);
  world.model.on(/^yes$/m, ['Shipping it.']);
  await say('Release');
  await world.waitForStatus('main', 'waiting');
  expect(lastRequest(world).text).toContain('All checks passed.\n=== MENU: release (drawn above the prompt');
  expect(lastRequest(world).text).not.toMatch(/tag and publish/i);
  expect(existsSync(join(world.home, '.config/workflows'))).toBe(false);

  await world.killServer();
  const terminal = world.open(['attach', 'main'], { cols: 80, rows: 24 });
  await terminal.waitFor('Tag and publish');
  terminal.paste('my draft\nof three\nlines');
  await terminal.waitFor('of three');
  const row = terminal.find('Tag and publish');
  await terminal.answer('ctrl+b', 'tab', 'n');
  await terminal.waitFor('❯ no');
  await sleep(GUARD_MS);
  await terminal.click(row);
  await terminal.waitFor('❯ yes');
  await terminal.click(row);
  await terminal.waitFor('Shipping it.');
  await terminal.waitFor('❯ my draft');
  expect(terminal.screen()).toMatch(/Ship this release\?.*\n❯ yes — Tag and publish/);
  expect(terminal.screen()).not.toContain('Hold it back');
});

test('a typed answer stands under its question, and Esc at a permission prompt brings the gate back', async () => {
  const { world, say } = await start({ settings: { permissions: { allow: ['Bash(cat:*)'] } } });
  world.model.on('Release', [{ tools: [bash('cat gate.txt')] }, 'Your call.']);
  world.model.on(/^yes$/m, [{ tools: [bash('touch shipped; sleep 100')] }]);
  await say('Release');
  const terminal = world.open(['attach', 'main'], { cols: 80, rows: 30 });
  await terminal.waitFor('Show the changes');
  await terminal.submit('yes');
  await terminal.waitFor('Run this command?');
  expect(terminal.screen()).toMatch(/\? Ship this release\?.*\n❯ yes — Tag and publish/);
  await terminal.press('escape');
  await terminal.waitFor('Show the changes');

  await terminal.submit('yes');
  await terminal.waitFor('Run this command?');
  await terminal.answer('tab', 'y');
  await until(() => existsSync(join(world.project, 'shipped')));
  await terminal.press('escape');
  await world.waitForStatus('main', 'idle');
});

test('a failed call and a subagent keep the text menu, and arm nothing', async () => {
  const { world, say } = await start();
  const agent = tool('Agent', { description: 'Look', prompt: 'Print the gate', run_in_background: false });
  world.model.on('Print the gate', [{ tools: [bash('cat gate.txt; echo "=== subagent"')] }, 'Printed.']);
  world.model.on('Try', [{ tools: [bash('cat gate.txt; exit 3')] }, { tools: [agent] }, 'Tried.']);
  await say('Try');
  expect((await world.waitForRequest('Exit code 3')).latest).toContain(printed(RELEASE).trim());
  const { latest } = await world.waitForRequest('=== subagent');
  expect(latest).toContain(MENU_TEXT);
  expect(latest).not.toContain('=== GATE');
  await world.waitForStatus('main', 'idle');
});

test('an answer is held through a turn that Claude started, and Esc brings its gate back', async () => {
  const { world, say, shown } = await start();
  const [report, reply] = [new Hold(), new Hold()];
  const background = tool('Bash', { command: 'until [ -e done ]; do sleep 0.1; done', run_in_background: true });
  world.model.on('Release', [
    { tools: [background, bash('cat gate.txt')] },
    'Your call.',
    { hold: report, text: 'Built.' },
  ]);
  world.model.on(/^show$/m, [{ text: ['Showing', reply] }]);
  await say('Release');
  world.write({ done: '' });
  await report.reached;
  await world.waitForStatus('main', 'working');
  await world.cli('answer', 'main', 's');
  expect(await shown()).toContain('Show the changes');

  report.release();
  await reply.reached;
  expect(await shown()).not.toContain('Tag and publish');
  await world.cli('stop', 'main');
  await world.waitForStatus('main', 'waiting');
  await until(async () => (await shown()).includes('Tag and publish'));
  await world.cli('kill-server');
  expect((await world.session('main')).status).toBe('waiting');
});

test('a marked conversation carries its gate out and back, until it moves on', async () => {
  const { world, say } = await start();
  world.model.on('Release', [{ tools: [bash('sh mark.sh; cat gate.txt')] }, 'Your call.']);
  await say('Release');
  const [, folder] = /folder:(.*)/.exec(lastRequest(world).text);
  const read = (name) => existsSync(join(folder, name)) && JSON.parse(readFileSync(join(folder, name), 'utf8'));
  const kept = await until(() => read('gate.json'));
  expect(kept.gate).toEqual(RELEASE);
  expect(JSON.parse(kept.stamp)).toEqual(['assistant', 'Your call.', [], expect.stringMatching(/^toolu_/)]);

  const conversation = folder.split('/').at(-1);
  const { gate: _name, ...nameless } = RELEASE;
  const keepAsPlugin = () => writeFileSync(join(folder, 'gate.json'), JSON.stringify({ ...kept, gate: nameless }));
  await world.cli('close', 'main');
  keepAsPlugin();
  await world.cli('new', '--name', 'again', '--resume', conversation);
  await world.waitForStatus('again', 'waiting');
  await world.cli('answer', 'again', 'yes');
  await world.waitForStatus('again', 'idle');
  expect(read('sent.json')).toEqual({ answer: 'yes', question: 'Ship this release?', label: 'Tag and publish' });
  expect(read('gate.json')).toBeNull();

  await world.cli('close', 'again');
  keepAsPlugin();
  await world.cli('new', '--name', 'stale', '--resume', conversation);
  await world.cli('kill-server');
  expect((await world.session('stale')).status).toBe('idle');
});

test('only a marked conversation gets the values and SendUserMessage, and /clear gives back the own ones', async () => {
  const { world, say, shown } = await start({ settings: { env: { CLAUDE_CODE_THINKING_DISPLAY_UPDATES: 'true' } } });
  const values = async () => {
    await say('Values');
    const { latest, body } = lastRequest(world);
    const hasTool = body.tools.some(({ name }) => name === 'SendUserMessage');
    return [/values:(.*)\./.exec(latest)[1], body.thinking.display, hasTool];
  };
  world.model.on('Values', [{ tools: [bash('sh values.sh')] }, 'Shown.']);
  world.model.on('Mark', [{ tools: [bash('sh mark.sh')] }, 'Marked.']);
  world.model.on('Tell', [
    { tools: [tool('SendUserMessage', { message: 'A word for you.', status: 'normal' })] },
    'Told.',
  ]);
  const OWN = await values();
  // An older Claude Code asks for no display of thinking.
  expect(OWN).toEqual(['true,unset', process.env.MULLION_TEST_CLAUDE ? OWN[1] : 'updates', false]);

  await say('Mark');
  expect(lastRequest(world).body.thinking.display).toBeUndefined();
  expect(await values()).toEqual(['false,false', undefined, false]);

  await world.cli('kill-server');
  expect(await values()).toEqual(['false,false', undefined, true]);
  await say('Tell');
  expect(await shown()).toContain('A word for you.');

  await say('/clear');
  expect(await values()).toEqual(OWN);

  const hold = new Hold();
  world.model.on('Linger', [{ tools: [bash('sh mark.sh')] }, { text: ['Marked', hold] }]);
  await world.cli('send', 'main', 'Linger');
  await hold.reached;
  await world.cli('send', 'main', '/clear');
  const queued = values();
  await until(async () => (await shown()).includes('Values\n  (queued)'));
  hold.release();
  expect(await queued).toEqual(OWN);
});

test('a gate outlasts commands that ask Claude nothing, but not a turn taken in another program', async () => {
  const { world, say } = await start();
  const statusAfterRestart = async () => {
    await world.cli('kill-server');
    return (await world.session('main')).status;
  };
  world.model.on('Release', [{ tools: [bash('echo "id:$CLAUDE_CODE_SESSION_ID"; cat gate.txt')] }, 'Your call.']);
  await say('Release');
  const [, conversation] = /id:([\w-]{36})/.exec(lastRequest(world).text);
  for (const command of ['/context', '/model sonnet', '/skills']) {
    await say(command);
    expect([command, (await world.session('main')).status]).toEqual([command, 'waiting']);
  }
  expect(await statusAfterRestart()).toBe('waiting');
  await say('/compact');
  expect(await statusAfterRestart()).toBe('waiting');
  // As when Claude Code writes a command down after the gate was stamped.
  await world.run(findClaude(world.env), ['--resume', conversation, '--print', '/model opus']);
  expect(await statusAfterRestart()).toBe('waiting');

  await world.run(findClaude(world.env), ['--resume', conversation, '--print', 'Something else']);
  expect(await statusAfterRestart()).toBe('idle');
});

test('a copy of a conversation keeps its mark, and a duplicate its gate', async () => {
  const { world, say } = await start();
  const isMarked = async (name) => {
    const { conversation } = await world.session(name);
    return existsSync(join(world.home, '.config/workflows/conversations', conversation, 'workflow'));
  };
  world.model.on('Mark', [{ tools: [bash('sh mark.sh')] }, 'Marked.']);
  world.model.on('Release', [{ tools: [bash('cat gate.txt')] }, 'Your call.']);
  await say('Mark');
  await say('Release');
  const terminal = world.open(['attach', 'main'], { cols: 100, rows: 40 });
  await terminal.waitFor('Tag and publish');
  await terminal.submit('/duplicate');
  await terminal.waitFor('main-copy ━');
  expect(await isMarked('main-copy')).toBe(true);
  await world.tryCli('send', 'main-copy', '/cost', '--wait');
  expect((await world.session('main-copy')).status).toBe('waiting');

  await terminal.submit('/rewind Release');
  await terminal.waitFor(/Rewind to before a message.*just now/s);
  await terminal.press('enter');
  await terminal.waitFor('what followed is kept');
  await terminal.answer('c');
  await terminal.waitFor('Rewound.');
  expect(await isMarked('main-copy')).toBe(true);

  await world.cli('new', '--name', 'forked', '--resume', (await world.session('main')).conversation, '--fork');
  expect(await isMarked('forked')).toBe(true);
});
