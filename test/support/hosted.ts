import { tool } from '../../src/demo/model/scripts.ts';
/** Sends a message and resolves to Claude's reply. It fails the test if the session fails or asks something. */
export const reply = async (world, session, text, options = {}) =>
  (await world.cli('send', session, '--wait', '--timeout', '45', text, options)).stdout;

/** The Claude Code processes of a world's sessions, whichever server started them. */
export function claudesOf(world) {
  const all = world.sessionProcesses().filter(({ command }) => command.includes('stream-json'));
  // A wrapper's child, or a fork that has yet to run its own program, has the same arguments.
  return all.filter(({ parent }) => !all.some(({ pid }) => pid === parent));
}

/** Makes the thread lead, and has it delegate to api, which replies at once, and to docs, which takes these steps. */
export async function splitWork(world, docsSteps) {
  const send = (to, message) => tool('SendMessage', { to, message, summary: 'Delegate' });
  world.model.on('Split it', [
    { tools: [tool('ToolSearch', { query: 'select:SendMessage' })] },
    { tools: [send('api', 'Add the endpoint'), send('docs', 'Write the guide')] },
    'Handed out.',
  ]);
  world.model.on('Add the endpoint', ['The endpoint is in.']);
  world.model.on('Write the guide', docsSteps);
  await world.cli('new', '--name', 'lead', '--permission-mode', 'default');
  for (const name of ['api', 'docs']) await world.cli('new', '--name', name, '--under', 'lead');
  await world.cli('send', 'lead', 'Split it');
}
