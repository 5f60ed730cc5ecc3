import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { conversationFile } from '../../src/session/claude/files.ts';
import { claudesOf, reply } from '../support/hosted.ts';
import { bash, createWorld, Hold, until } from '../support/index.ts';

const settings = { permissions: { allow: ['Bash'] } };

/** What a command prints when Claude runs it in a session. */
async function outputOf(world, session, command, options) {
  const prompt = `Run ${Math.random()}`;
  world.model.on(prompt, [{ tools: [bash(`echo "<$(${command})>"`)] }, 'Done.']);
  await reply(world, session, prompt, options);
  return /<(.*)>/.exec(world.model.requests.at(-1).latest)[1];
}

test('a session keeps its profile and its conversation when another shell wakes it', async () => {
  const world = await createWorld({ settings });
  const profile = join(world.home, 'work-profile');
  mkdirSync(profile);
  cpSync(join(world.home, '.claude.json'), join(profile, '.claude.json'));
  cpSync(join(world.home, '.claude/settings.json'), join(profile, 'settings.json'));
  const atWork = { env: { CLAUDE_CONFIG_DIR: profile } };
  await world.cli('new', '--name', 'work', atWork);
  await world.cli('new', '--name', 'own');
  await reply(world, 'work', 'The word is plum.');
  await reply(world, 'own', 'The word is pear.');
  await world.cli('kill-server');

  expect(await outputOf(world, 'work', 'echo $CLAUDE_CONFIG_DIR')).toBe(profile);
  expect(world.model.requests.at(-1).text).toContain('plum');
  expect(await outputOf(world, 'own', 'echo $CLAUDE_CONFIG_DIR', atWork)).toBe('');
  expect(world.model.requests.at(-1).text).toContain('pear');
});

test('a changed endpoint is asked about before waking, once for all sessions that differ alike', async () => {
  const world = await createWorld({ settings });
  const [staging, production] = ['staging-db', 'production-db'].map((DATABASE_URL) => ({ env: { DATABASE_URL } }));
  const names = ['one', 'two', 'later', 'refused', 'matched'];
  for (const name of names) await world.cli('new', '--name', name, staging);
  await world.cli('kill-server');
  for (const name of readdirSync(world.state, { recursive: true }))
    if (statSync(join(world.state, name)).isFile())
      expect(readFileSync(join(world.state, name), 'utf8')).not.toContain('staging-db');

  await world.cli('send', 'refused', 'Hello');
  expect((await world.waitForStatus('refused', 'waiting')).questions[0].steps[0].details[0].text).toBe(
    'DATABASE_URL is missing',
  );
  await world.cli('answer', 'refused', 'deny');
  await world.waitForStatus('refused', 'failed');
  for (const name of ['one', 'two', 'matched']) await world.cli('send', name, 'Hello', production);
  for (const name of ['one', 'two', 'matched'])
    expect((await world.waitForStatus(name, 'waiting')).questions[0].summary).toContain('DATABASE_URL');
  expect(claudesOf(world)).toEqual([]);

  expect(await outputOf(world, 'matched', 'echo $DATABASE_URL', staging)).toBe('staging-db');
  await world.cli('answer', 'one', 'allow');
  await world.waitForStatus('two', 'idle');
  expect(await outputOf(world, 'two', 'echo $DATABASE_URL')).toBe('production-db');
  expect(await outputOf(world, 'later', 'echo $DATABASE_URL', production)).toBe('production-db');
  const elsewhere = { env: { ...staging.env, PATH: `${world.env.PATH}:/opt/bin`, EDITOR: 'ed' } };
  expect(await outputOf(world, 'refused', 'echo $DATABASE_URL', elsewhere)).toBe('staging-db');
});

test('SSH_AUTH_SOCK follows the latest login with a live agent, and the umask is the maker’s', async () => {
  const world = await createWorld({ settings });
  const logIn = async (name) => {
    const env = { SSH_AUTH_SOCK: join(world.root, `${name}.sock`) };
    const agent = world.run('ssh-agent', ['-D', '-a', env.SSH_AUTH_SOCK], { reject: false });
    await until(() => existsSync(env.SSH_AUTH_SOCK));
    await world.run('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', name, '-f', join(world.root, name)]);
    await world.run('ssh-add', [join(world.root, name)], { env });
    await world.cli('ls', { env });
    return agent.kill.bind(agent);
  };
  const agentInUse = () => outputOf(world, 'main', 'ssh-add -l | cut -d" " -f3');
  await logIn('first');
  await world.run('sh', ['-c', 'umask 077; mullion new --name main']);
  expect(await outputOf(world, 'main', 'umask')).toMatch(/^0?077$/);
  expect(await agentInUse()).toBe('first');
  const logOut = await logIn('second');
  await world.cli('ls', { env: { SSH_AUTH_SOCK: join(world.root, 'dead.sock') } });
  expect(await agentInUse()).toBe('second');
  logOut();
  await until(() => !existsSync(join(world.root, 'second.sock')));
  expect(await agentInUse()).toBe('first');
});

test('the clean-up spares an open session’s conversation, and a lost one is asked about before any message goes', async () => {
  const world = await createWorld();
  await world.cli('new', '--name', 'main');
  await reply(world, 'main', 'The word is plum.');
  const { conversation } = await world.session('main');
  await world.cli('kill-server');
  const file = conversationFile(world.env, conversation);
  const longAgo = new Date(Date.now() - 29 * 24 * 3600_000);
  utimesSync(file, longAgo, longAgo);
  await world.cli('ls');
  expect(Date.now() - statSync(file).mtimeMs).toBeLessThan(7 * 24 * 3600_000);

  renameSync(file, `${file}.away`);
  const before = world.model.requests.length;
  expect((await world.tryCli('send', 'main', '--wait', 'Which word?')).exitCode).toBe(3);
  await world.cli('answer', 'main', 'deny');
  expect((await world.waitForStatus('main', 'failed')).conversation).toBe(conversation);
  expect(world.model.requests).toHaveLength(before);

  await world.cli('send', 'main', 'Start again.');
  await world.waitForStatus('main', 'waiting');
  await world.cli('answer', 'main', 'allow');
  expect((await world.waitForRequest('Start again.')).text).not.toContain('plum');
  expect((await world.cli('show', 'main')).stdout).toContain(conversation);
});

test.each(['kill-server', 'a reboot'])(
  'a turn that %s cuts off has failed, and an idle session has not',
  async (end) => {
    const world = await createWorld();
    const hold = new Hold();
    world.model.on('Work', [{ text: ['Starting', hold, ' now.'] }]);
    await world.cli('new', '--name', 'quiet');
    await reply(world, 'quiet', 'Hello');
    await world.cli('new', '--name', 'main', 'Work');
    await hold.reached;
    await (end === 'kill-server' ? world.cli(end) : world.reboot());
    const { exitCode, stderr } = await world.tryCli('wait', 'main');
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('The server stopped')]);
    expect((await world.session('quiet')).status).toBe('idle');
    await world.cli('kill-server');
    expect((await world.cli('show', 'main')).stdout.match(/Error: The server stopped/g)).toHaveLength(1);
    await reply(world, 'main', 'Carry on');
    await world.waitForStatus('main', 'idle');
  },
);

test('a name that a command has used stays, and an unused one follows the first message', async () => {
  const world = await createWorld();
  await world.cli('new');
  await reply(world, 'shop', 'hi');
  await reply(world, 'shop', 'again');
  const { stdout: id } = await world.cli('new');
  await reply(world, id, 'Fix the cart');
  expect((await world.json('ls')).map(({ name }) => name)).toEqual(['shop', 'fix-the-cart']);
});
