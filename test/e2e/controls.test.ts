import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { reply } from '../support/hosted.ts';
import { bash, createWorld, Hold, tool } from '../support/index.ts';

const MCP_SERVER = fileURLToPath(new URL('../fixtures/programs/mcp-server.js', import.meta.url));

async function attach(world) {
  const terminal = world.open(['attach', 'main'], { cols: 120, rows: 40 });
  await terminal.waitFor('❯');
  return terminal;
}

const titleOf = (terminal) => terminal.lines()[0];
const costIn = (terminal) => Number(/\$([\d.]+)/.exec(titleOf(terminal))?.[1]);
const contextIn = (terminal) => Number(/(\d+)%/.exec(titleOf(terminal))?.[1]);
const isWorking = (terminal) => titleOf(terminal).includes('◐');

test('the title follows the model, effort, mode, context and cost through compaction, a restart and /clear', async () => {
  const world = await createWorld();
  const flags = ['--model', 'haiku', '--permission-mode', 'default', '--append-system-prompt', 'Mind the gap.'];
  await world.cli('new', '--name', 'main', '--', ...flags);
  expect((await world.tryCli('new', '--', '--effort', 'heroic')).stderr).toContain('"low"');
  let terminal = await attach(world);
  await terminal.waitFor('asks first');
  await terminal.submit('/model sonnet');
  await terminal.waitFor(/main . sonnet/);
  await terminal.submit('/effort low');
  await terminal.waitFor('sonnet low');
  const modes = [];
  do {
    const before = titleOf(terminal);
    await terminal.press('shift+tab');
    await terminal.until(() => titleOf(terminal) !== before);
    modes.push(/· ([a-z ]+) /.exec(titleOf(terminal))[1]);
  } while (modes.at(-1) !== 'asks first');
  expect(modes).toEqual(['accepts edits', 'plan mode', 'auto mode', 'asks first']);
  await terminal.press('shift+tab');
  await terminal.waitFor('· accepts edits');

  const chosen = { model: expect.stringContaining('sonnet'), output_config: { effort: 'low' } };
  await reply(world, 'main', 'Hello');
  await reply(world, 'main', '-', { input: 'Many words. '.repeat(20_000) });
  expect(world.model.requests.at(-1).body).toMatchObject(chosen);
  await terminal.until(() => contextIn(terminal) > 5 && !isWorking(terminal));
  const [full, spent] = [contextIn(terminal), costIn(terminal)];
  await terminal.submit('/compact');
  await terminal.waitFor('Conversation compacted');
  await terminal.until(() => contextIn(terminal) < full && costIn(terminal) > spent && !isWorking(terminal));
  const title = titleOf(terminal);

  await world.cli('kill-server');
  terminal = await attach(world);
  await terminal.until(() => titleOf(terminal) === title);
  await reply(world, 'main', 'Back again');
  expect(world.model.requests.at(-1).body).toMatchObject(chosen);
  expect(world.model.requests.at(-1).system).toContain('Mind the gap.');
  await terminal.waitFor(/Back again.*Noted/s);
  expect(titleOf(terminal)).toContain('sonnet low · accepts edits');
  await terminal.submit('/context');
  await terminal.waitFor('Free space');
  await terminal.until(() => !isWorking(terminal));
  const beforeClear = costIn(terminal);
  await terminal.submit('/clear');
  await terminal.waitFor('Conversation cleared');
  expect([contextIn(terminal), costIn(terminal)]).toEqual([Number.NaN, beforeClear]);

  for (const command of ['/model opus', '/effort high']) await reply(world, 'main', command);
  await terminal.waitFor('opus high');
  await world.cli('kill-server');
  await reply(world, 'main', 'Once more');
  const scripted = { model: expect.stringContaining('opus'), output_config: { effort: 'high' } };
  expect(world.model.requests.at(-1).body).toMatchObject(scripted);
});

test('a session that was started bypassing permissions and has left that mode does not fall back into it', async () => {
  // Claude Code refuses the mode to root, except in a sandbox.
  const world = await createWorld({ env: { IS_SANDBOX: '1' } });
  world.model.on('Build', [{ tools: [bash('touch built')] }]);
  await world.cli('new', '--name', 'main', '--', '--dangerously-skip-permissions');
  const terminal = await attach(world);
  await terminal.waitFor('bypasses permissions');
  await terminal.press('shift+tab', 'shift+tab');
  await terminal.waitFor('· asks first');
  await world.cli('kill-server');
  expect((await world.tryCli('send', 'main', '--wait', 'Build')).exitCode).toBe(3);
});

test('/mcp lists the servers, and one of them asks the user for input', async () => {
  const world = await createWorld({ settings: { permissions: { allow: ['mcp__hotel'] } } });
  const mcpServers = { hotel: { command: process.execPath, args: [MCP_SERVER] }, ruin: { command: 'false' } };
  await world.cli('new', '--name', 'main', '--', '--mcp-config', JSON.stringify({ mcpServers }));
  world.model.on('Book', [
    { tools: [tool('ToolSearch', { query: 'select:mcp__hotel__book' })] },
    { tools: [tool('mcp__hotel__book', {})] },
    'Booked.',
  ]);
  const terminal = await attach(world);
  await terminal.submit('Book');
  await terminal.waitFor('Who is coming?');
  await terminal.answer('tab', 'y');
  await terminal.waitFor('Cellar');
  await terminal.answer('tab', '2', 't');
  await terminal.submit('3');
  await world.waitForRequest('{"action":"accept","content":{"room":"Cellar","guests":3}}');
  await terminal.waitFor('Booked.');

  await terminal.submit('/mcp');
  await terminal.waitFor(/hotel +connected · 1 tool.*ruin +failed/s);
  await terminal.press('enter');
  await terminal.waitFor('Disable');
  await terminal.answer('d');
  await terminal.waitFor(/hotel +disabled/);
});

test("hooks that block, retries, the checklist and the user's status line are shown plainly", async () => {
  const hook = (command, matcher) => [{ matcher, hooks: [{ type: 'command', command }] }];
  const block = (test, words) => hook(`if ${test}; then echo '${words}' >&2; exit 2; fi`);
  const verdict = { decision: 'block', reason: 'Run the tests first' };
  const hooks = {
    UserPromptSubmit: block('grep -q password', 'No passwords here'),
    PreToolUse: block('grep -q "rm -rf"', 'Too dangerous'),
    // A hook that ends before its input is written is reported as a broken pipe.
    PostToolUse: hook('cat > /dev/null; echo "lint: not found" >&2; exit 1', 'Bash'),
    Stop: hook(`grep '"stop_hook_active":false' | grep -q Finished && echo '${JSON.stringify(verdict)}'; true`),
  };
  const command = `node -p 'const { model, cwd } = JSON.parse(fs.readFileSync(0)); "\\x1b[32m" + model.display_name + " in " + path.basename(cwd)'`;
  const world = await createWorld({ settings: { hooks, statusLine: { type: 'command', command } } });
  const retry = new Hold();
  const attempts = [{ error: { status: 529, message: 'Overloaded' } }];
  world.model
    .on('Tidy', [{ tools: [bash('rm -rf build')] }, { tools: [bash('ls'), bash('pwd')] }, 'Finished.', 'Tests pass.'])
    .on('Retry', () => [attempts.shift() ?? { hold: retry, text: 'Through.' }])
    .on('Track', [
      { tools: [tool('ToolSearch', { query: 'select:TaskCreate,TaskUpdate' })] },
      // Calls in one reply run side by side, and either could get the first id.
      ...['Write it', 'Test it'].map((subject) => ({ tools: [tool('TaskCreate', { subject, description: subject })] })),
      { tools: [tool('TaskUpdate', { taskId: '1', status: 'completed' })] },
      'Tracked.',
    ]);
  await world.cli('new', '--name', 'main');
  const terminal = await attach(world);
  await terminal.waitFor('Opus in shop');

  expect(await world.tryCli('send', 'main', '--wait', 'My password is hunter2')).toMatchObject({
    exitCode: 2,
    stderr: 'main failed: The UserPromptSubmit hook blocked this message: No passwords here',
  });
  await reply(world, 'main', 'Tidy');
  await terminal.waitFor('Tests pass.');
  expect(terminal.screen().match(/The \S+ hook .*\S/g)).toEqual([
    'The UserPromptSubmit hook blocked this message: No passwords here',
    'The PreToolUse:Bash hook objected: Too dangerous',
    'The PostToolUse:Bash hook failed: lint: not found',
    'The Stop hook objected: Run the tests first',
  ]);

  await terminal.submit('Retry');
  await terminal.waitFor(/Retrying, \d+ of \d+ \(529/);
  retry.release();
  await terminal.waitFor('Through.');
  await terminal.waitForGone('Retrying');

  await reply(world, 'main', 'Track');
  await terminal.press('ctrl+t');
  await terminal.waitFor(/1\/2 done.*✓ Write it.*○ Test it/s);

  await terminal.press('escape');
  await world.cli('thread', 'main');
  await world.cli('new', '--name', 'api', '--under', 'main');
  await terminal.waitFor('2 api');
  await terminal.press('ctrl+t');
  await terminal.waitFor(/main +1\/2 done.*api.*No checklist or plan yet/s);
  await reply(world, 'api', 'Track');
  await terminal.waitFor(/main +1\/2 done.*api +1\/2 done/s);
});

test('a plan limit says when it resets, and the session continues then', async () => {
  const world = await createWorld();
  let resetsAt: number | undefined;
  const plan = createServer((request, response) => {
    resetsAt ??= request.url.startsWith('/v1/messages') ? Math.ceil(Date.now() / 1000) + 4 : undefined;
    if (!resetsAt || Date.now() > resetsAt * 1000)
      return response.writeHead(307, { location: world.model.url + request.url }).end();
    const headers = {
      'content-type': 'application/json',
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
      'anthropic-ratelimit-unified-reset': resetsAt,
    };
    response
      .writeHead(429, headers)
      .end(JSON.stringify({ type: 'error', error: { type: 'rate_limit_error', message: 'Limit' } }));
  });
  onTestFinished(() => plan.close().closeAllConnections());
  await once(plan.listen(0, '127.0.0.1'), 'listening');
  const ANTHROPIC_BASE_URL = `http://127.0.0.1:${plan.address().port}`;
  await world.cli('new', '--name', 'main', {
    env: { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: 'scripted' },
  });
  const terminal = await attach(world);
  await terminal.submit('Work');
  await terminal.waitFor(/limit resets on \w+,? \d\d:\d\d/);
  await terminal.answer('tab', 'y');
  await world.waitForRequest('Continue where you left off');
  await world.waitForStatus('main', 'idle');
});
