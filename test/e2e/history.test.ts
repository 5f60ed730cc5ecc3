import { existsSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { conversations } from '../../src/session/claude/conversations/index.ts';
import { call, prompt, reply, result, turns, writeConversation } from '../support/conversation.ts';
import { createWorld, Hold, tool, workflow } from '../support/index.ts';
import { keyBytes } from '../support/keys.ts';
import { createHost } from '../support/ssh.ts';

const SIZE = { cols: 110, rows: 40 };
const settings = { permissions: { allow: ['Bash', 'Write', 'Workflow', 'Agent'] } };

async function start(options = {}) {
  const world = await createWorld({ settings, ...options });
  // With these, Claude Code's own UI opens straight at its prompt.
  const path = join(world.home, '.claude.json');
  const customApiKeyResponses = { approved: [world.env.ANTHROPIC_API_KEY.slice(-20)], rejected: [] };
  const config = { ...JSON.parse(readFileSync(path, 'utf8')), hasCompletedOnboarding: true, customApiKeyResponses };
  writeFileSync(path, JSON.stringify(config));
  world.model.on(/^Say (\w+)$/m, ({ latest }) => [`Said ${[...latest.matchAll(/^Say (\w+)$/gm)].at(-1)?.[1]}.`]);
  return {
    world,
    say: (name, text) => world.cli('send', name, text, '--wait'),
    shown: async (name) => (await world.cli('show', name)).stdout,
    refusal: async (...args) => (await world.tryCli(...args)).stderr,
    /** The words that Claude has been told to say, as the model last read them. */
    remembered: () => wordsIn(world.model.requests.findLast(({ tools }) => tools.length > 0).text),
  };
}

const wordsIn = (text) => [...text.matchAll(/Say (\w+)$/gm)].map(([, word]) => word);

/** Claude Code's UI takes an Enter that comes with the text for part of a paste. */
async function sayThere(terminal, text, answer) {
  await terminal.waitFor(/for shortcuts|shift\+tab to cycle/);
  terminal.type(text);
  await terminal.waitFor(new RegExp(`❯\\s${text}`));
  await terminal.press('enter');
  if (answer) await terminal.waitFor(answer);
}

test('a conversation begun in claude comes in whole, has one writer, and goes out and back with a key', async () => {
  const { world, say, shown, refusal, remembered } = await start();
  const review = workflow(world.model, { name: 'review', phases: { Scan: [{ label: 'bugs' }, { label: 'style' }] } });
  world.model.on('Review it', [{ tools: [review] }, 'Launched.', 'Reviewed.']);
  const own = world.openProgram(world.env.MULLION_CLAUDE, [], SIZE);
  await sayThere(own, 'Review it', 'Reviewed.');
  await sayThere(own, 'Say one', 'Said one.');
  await expect.poll(() => refusal('new', '--continue')).toMatch(/Another Claude Code \(process \d+\) has this/);
  await sayThere(own, '/exit');
  await own.waitForExit();

  const { conversation } = await world.json('new', '--continue', '--name', 'main');
  expect(await shown('main')).toMatch(/Review it.*bugs {2}done.*style {2}done.*Reviewed\..*Say one.*Said one\./s);
  expect(await world.json('runs')).toMatchObject([{ name: 'review', status: 'completed' }]);
  expect(await refusal('new', '--resume', conversation)).toContain('The session main has this conversation open.');
  await say('main', 'Say two');
  await world.waitForStatus('main', 'idle');

  const outside = world.openProgram(world.env.MULLION_CLAUDE, ['--resume', conversation], SIZE);
  await expect.poll(() => shown('main')).toContain('What is said there is added here afterwards.');
  expect(await refusal('send', 'main', 'Say no')).toContain('Another Claude Code');
  await sayThere(outside, 'Say three', 'Said three.');
  await sayThere(outside, '/exit');
  await expect.poll(() => shown('main')).toMatch(/Said three\..*has left this conversation/s);

  const terminal = world.open(['attach', 'main'], SIZE);
  await terminal.waitFor('Said three.');
  await terminal.press('ctrl+b', 'e');
  await sayThere(terminal, 'Say four', 'Said four.');
  expect(await refusal('send', 'main', 'Say no')).toContain('open in Claude Code’s own UI');
  await sayThere(terminal, '/exit');
  await terminal.waitFor(/Said four\..*Back from Claude Code’s own UI/s);
  await say('main', 'Say five');
  expect(remembered()).toEqual(['one', 'two', 'three', 'four', 'five']);
  expect(wordsIn(await shown('main'))).toEqual(['one', 'two', 'three', 'four', 'five']);

  await terminal.submit('/hooks');
  await terminal.waitFor('Only Claude Code’s own UI has /hooks');
  await terminal.answer('n');
  await terminal.waitForGone('Only Claude Code’s own UI has /hooks');
  await terminal.submit('/vim');
  await terminal.waitFor('/claude opens this conversation');
  await terminal.press('ctrl+b', '!');
  await terminal.waitFor('A shell in');
  terminal.type('pwd > where; exit\r');
  await terminal.waitFor('Said five.');
  expect(readFileSync(join(world.project, 'where'), 'utf8')).toBe(`${world.project}\n`);
});

test('renewing an old session’s conversation does not change which one --continue takes', async () => {
  const { world, shown } = await start();
  const daysAgo = (days) => new Date(Date.now() - days * 24 * 3600_000);
  const write = (word, days) => {
    const timestamp = daysAgo(days).toISOString();
    const entries = [prompt(`Say ${word}`, { timestamp }), reply(`Said ${word}.`, { timestamp })];
    return writeConversation(world.home, world.project, entries);
  };
  const [old, latest] = [write('old', 25), write('latest', 15)];
  await world.cli('new', '--resume', old.id, '--name', 'old');
  await world.cli('kill-server');
  utimesSync(old.path, daysAgo(25), daysAgo(25));
  utimesSync(latest.path, daysAgo(15), daysAgo(15));
  await world.cli('ls');
  expect(statSync(old.path).mtimeMs).toBeGreaterThan(daysAgo(7).getTime());

  const own = world.openProgram(world.env.MULLION_CLAUDE, ['--continue', '--fork-session'], SIZE);
  await own.waitFor('Said latest.');
  await world.cli('new', '--continue', '--fork', '--name', 'continued');
  expect(await shown('continued')).toContain('Said latest.');
});

test('the cost in the title has the turns taken in claude, before an import and in a handoff', async () => {
  const { world } = await start();
  const own = world.openProgram(world.env.MULLION_CLAUDE, [], SIZE);
  await sayThere(own, 'Say one', 'Said one.');
  await sayThere(own, '/exit');
  await own.waitForExit();
  const { conversation } = await world.json('new', '--continue', '--name', 'main');
  const savedCost = async () => `$${(await conversations.find(world.env, conversation).readCost()).toFixed(2)}`;
  const imported = await savedCost();
  const terminal = world.open(['attach', 'main'], SIZE);
  await terminal.waitFor(imported);

  await terminal.press('ctrl+b', 'e');
  await sayThere(terminal, 'Say two', 'Said two.');
  await sayThere(terminal, '/exit');
  await terminal.waitFor('Back from Claude Code’s own UI');
  expect(await savedCost()).not.toBe(imported);
  await terminal.waitFor(await savedCost());
});

test('a rewind shows the files first and keeps what followed; a fork and an export leave the session as it is', async () => {
  const { world, say, shown, remembered } = await start();
  const made = join(world.project, 'made.txt');
  world.model.on('Say two', [{ tools: [tool('Write', { file_path: made, content: 'new\n' })] }, 'Said two.']);
  await world.cli('new', '--name', 'main');
  for (const word of ['one', 'two', 'three']) await say('main', `Say ${word}`);
  const terminal = world.open(['attach', 'main'], SIZE);
  await terminal.waitFor('Said three.');

  await terminal.submit('/export notes.md');
  await terminal.waitFor('Exported to ~/shop/notes.md');
  const markdown = readFileSync(join(world.project, 'notes.md'), 'utf8');
  expect(markdown).toMatch(/^# main\n\n## You\n\nSay one\n\n## Claude\n\nSaid one\..*\*\*Write\*\*.*Said three\.\n$/s);
  await terminal.submit('/export notes.md');
  await terminal.waitFor('is there already');

  // In one write, so that no pause can come between the two.
  terminal.type(keyBytes('escape').repeat(2));
  await terminal.waitFor('▸ Say three');
  await terminal.press('down', 'enter');
  await terminal.waitFor(/Restoring changes 1 file, \+0 −1.*made\.txt/s);
  expect(existsSync(made)).toBe(true);
  await terminal.answer('b');
  await terminal.waitFor(/Restored 1 file.*❯ Say two/s);
  expect(existsSync(made)).toBe(false);
  await world.reboot();
  await say('main', 'Say other');
  expect(remembered()).toEqual(['one', 'other']);
  expect(wordsIn(await shown('main'))).toEqual(['one', 'other']);

  await terminal.waitFor('Said other.');
  await terminal.press('ctrl+b', 'h');
  await terminal.waitFor('History');
  terminal.type('before-rewind');
  await terminal.waitFor(/▸ main-before-rewind.*closed.*Said three\./s);
  await terminal.press('enter');
  await terminal.waitFor('main-before-rewind ━');
  await terminal.submit('/fork three');
  await terminal.waitFor('▸ Say three');
  await terminal.press('enter');
  await terminal.waitFor(/main-before-rewind-fork ━.*❯ Say three/s);
  await say('main-before-rewind-fork', 'Say forked');
  expect(remembered()).toEqual(['one', 'two', 'forked']);
  await say('main-before-rewind', 'Say four');
  expect(remembered()).toEqual(['one', 'two', 'three', 'four']);
});

test('a duplicate of a thread is an ordinary session, with its runs stopped; an external Claude Code and /clear spare work in hand', async () => {
  const { world, say, shown } = await start();
  const hold = new Hold();
  const phases = { Scan: [{ label: 'quick' }], Fix: [{ label: 'slow', steps: [{ text: 'Fixed.', hold }] }] };
  const waiter = tool('Bash', { command: 'until [ -e go ]; do sleep 0.1; done', run_in_background: true });
  world.model.on('Review it', [{ tools: [waiter, workflow(world.model, { name: 'review', phases })] }, 'Launched.']);
  await world.cli('new', '--name', 'main');
  await world.cli('thread', 'main');
  await world.cli('send', 'main', 'Review it');
  const terminal = world.open(['attach', 'main'], SIZE);
  await terminal.waitFor(/● quick.*slow.*Launched\./s);
  const states = ({ status, agents }) => [status, ...agents.map(({ state }) => state)].join();
  await expect.poll(async () => (await world.json('runs')).map(states)).toEqual(['running,done,running']);
  await terminal.submit('/duplicate');
  await terminal.waitFor('main-copy ━');

  // Claude Code is busy for a moment when it resumes a conversation whose run was cut short.
  await expect.poll(() => world.session('main-copy')).toMatchObject({ thread: null, status: 'idle' });
  expect((await world.json('runs')).map(states).sort()).toEqual(['running,done,running', 'stopped,done,stopped']);
  expect((await say('main-copy', 'Say one')).stdout).toBe('Said one.');

  // Work in hand is not given up to another Claude Code.
  const { conversation } = await world.session('main');
  const outside = world.openProgram(world.env.MULLION_CLAUDE, ['--resume', conversation], SIZE);
  await expect.poll(() => shown('main')).toContain('This session is still working');
  await outside.hangUp();
  await expect.poll(() => shown('main')).toContain('has left this conversation');
  expect((await world.json('runs')).map(states)).toContain('running,done,running');

  await world.cli('send', 'main', '/clear');
  await world.waitForStatus('main', 'waiting');
  await world.cli('answer', 'main', 'yes');
  await expect.poll(() => shown('main')).toContain('Conversation cleared');
  world.write({ go: '' });
  await expect.poll(() => shown('main')).toContain('completed (exit code 0)');
  expect(await shown('main')).not.toMatch(/Bash .*\(stopped\)/);
});

test('a long or damaged conversation comes in whole, even over a reboot, and a bad one is refused', async () => {
  const { world, say, shown, refusal } = await start();
  const long = 'x'.repeat(20_000);
  const opening = [prompt('Start'), call('toolu_1', 'Bash', { command: 'ls' }), result('toolu_1', `${long}END`)];
  const damage = ['{"parentUuid":"torn', '\0\0\0', 'null', reply('Still here.')];
  const { id, path } = writeConversation(world.home, world.project, [...opening, ...damage, ...turns(5000)]);
  await world.cli('new', '--resume', id, '--name', 'long');
  await world.reboot();
  const whole = await shown('long');
  expect(whole).toMatch(/^❯ Start.*xEND\s+Still here\.\s+❯ Question 1\./s);
  expect(whole.match(/^Answer \d+/gm)).toEqual(Array.from({ length: 5000 }, (_, index) => `Answer ${index + 1}`));
  expect(whole).not.toContain('Reading the earlier part');

  await world.cli('close', 'long');
  const recent = turns(300).map((entry) => ({ ...entry, timestamp: new Date().toISOString() }));
  const short = writeConversation(world.home, world.project, recent);
  await world.cli('new', '--continue', 'Say one');
  await world.cli('wait', 'question-1');
  expect(await shown('question-1')).toMatch(/^❯ Question 1\..*Answer 300\..*❯ Say one\s+Said one\.$/s);
  await world.cli('new', '--resume', short.id, '--fork', '--name', 'copy');
  await say('copy', 'Say two');
  expect(readFileSync(short.path, 'utf8')).not.toContain('Say two');

  writeFileSync(path, 'not a conversation\n');
  expect(await refusal('new', '--resume', id)).toContain(`No message can be read in ${path}`);
  expect(await refusal('new', '--resume', '../../x')).toContain('is not a conversation id');
  expect(await refusal('new', '--resume', crypto.randomUUID())).toContain('Claude Code has no conversation');
  expect(await refusal('new', '--continue', '--cwd', world.home)).toContain('to continue');
  const gone = writeConversation(world.home, join(world.home, 'gone'), turns(1));
  expect(await refusal('new', '--resume', gone.id)).toContain('is gone. Name another');
  await world.cli('new', '--resume', gone.id, '--cwd', world.project, '--name', 'moved');
  await say('moved', 'Say three');
  expect(world.model.requests.findLast(({ tools }) => tools.length > 0).text).toContain('Question 1.');
});

test('on another machine, the history is that machine’s, and the shell and the sign-in run there', async () => {
  const local = await createWorld({ config: { hosts: ['box'] } });
  const box = await createHost(local, 'box', {
    env: { BROWSER: 'true' },
    sshConfig: 'SessionType none\nStdinNull yes',
  });
  writeConversation(box.home, box.project, [
    prompt('Plan the move'),
    reply('Hire a wheelbarrow.'),
    ...turns(9),
    reply('Moving.'),
  ]);
  await box.cli('new', '--name', 'deploy');
  const terminal = local.open(['attach', 'deploy', '--host', 'box'], SIZE);
  await terminal.waitFor('deploy ━');
  await terminal.submit('/resume wheelbarrow');
  await terminal.waitFor(/History on box.*▸ Plan the move.*Hire a wheelbarrow\./s);
  await terminal.press('enter');
  await terminal.waitFor(/plan-the-move ━.*Moving\./s);

  await terminal.submit('/shell');
  await terminal.waitFor(`A shell in ${box.project}`);
  terminal.type('exit\r');
  await terminal.waitFor('Moving.');
  await terminal.submit('/login');
  await terminal.waitFor('Paste code here');
  await terminal.press('ctrl+c');
  await terminal.waitFor('Back from /login.');
});
