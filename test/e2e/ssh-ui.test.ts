import { expect, test } from 'vitest';
import { createWorld, Hold } from '../support/index.ts';
import { createHost } from '../support/ssh.ts';

/** It ends with the login, and hangs up on the UI. */
const TMUX_SESSION = 'new-session mullion shop \\; set destroy-unattached on';
const WIDE = { cols: 140, rows: 30 };

test('three machines share a screen, and a link that is cut comes back with nothing lost or sent twice', async () => {
  const local = await createWorld({ config: { hosts: ['box', 'gpu'] } });
  const [box, gpu] = [await createHost(local, 'box'), await createHost(local, 'gpu')];
  const hold = new Hold();
  box.model.on('Deploy', [{ text: ['Before the cut.', hold, ' After the cut.'] }]);
  box.model.on('Unanswered', ['Heard the first.']);
  box.model.on('Meanwhile', ['Heard the second.']);
  gpu.model.on('Train', ['Training.']);
  await Promise.all([
    local.cli('new', '--name', 'notes'),
    box.cli('new', '--name', 'deploy', 'Deploy'),
    gpu.cli('new', '--name', 'train'),
  ]);
  const terminal = local.open(['attach', 'deploy', '--host', 'box'], WIDE);
  for (const text of ['notes', 'box:~/shop', 'gpu:~/shop', 'Before the cut.']) await terminal.waitFor(text);

  box.network.loseAnswers();
  hold.release();
  await terminal.submit('Unanswered');
  await box.waitForRequest('Unanswered');
  box.network.cut();
  await terminal.waitFor('offline');
  await terminal.submit('Meanwhile');
  await terminal.waitFor('Kept until box is back');

  await terminal.click('train');
  await terminal.submit('Train');
  await terminal.waitFor('Training.');
  await terminal.click('deploy');

  box.network.restore();
  for (const text of ['Before the cut. After the cut.', 'Heard the first.', 'Heard the second.'])
    await terminal.waitFor(text);
  await terminal.waitForGone('offline');
  const { items } = await box.json('show', 'deploy');
  expect(items.flatMap(({ message }) => message?.text ?? [])).toEqual(['Deploy', 'Unanswered', 'Meanwhile']);
});

test("ssh's questions are dialogs, and a secret is never drawn", async () => {
  const local = await createWorld();
  const box = await createHost(local, 'box', { known: false, passphrase: 'sesame' });
  await box.cli('new', '--name', 'far');
  const terminal = local.open(['attach', '--host', 'box'], { cols: 80, rows: 24 });
  expect(await terminal.waitFor('continue connecting')).toContain('SHA256:');
  await terminal.submit('yes');
  await terminal.waitFor('passphrase');
  terminal.type('sesame\r');
  await terminal.waitFor('far ━');
  expect(terminal.raw).not.toMatch(/sesame|Authorised use|Welcome/);
});

test('the UI runs in tmux in a login on the host, and its server outlives the logout', async () => {
  const local = await createWorld();
  const box = await createHost(local, 'box');
  const hold = new Hold();
  box.model.on('Work', [{ text: ['Started.', hold, ' Finished.'] }]);
  const terminal = local.openProgram(
    'ssh',
    ['-t', 'box', `tmux -f /dev/null -S ${box.root}/tmux ${TMUX_SESSION}`],
    WIDE,
  );
  await terminal.waitFor('❯');
  await terminal.waitFor('^Space');
  await terminal.submit('Work');
  await terminal.waitFor('Started.');
  await terminal.hangUp();

  hold.release();
  const [{ id }] = await box.json('ls');
  await box.cli('wait', id);
  expect((await box.cli('show', id)).stdout).toContain('Started. Finished.');
});
