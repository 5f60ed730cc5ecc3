import { agents, bash, tool, workflow } from '../../support/index.ts';

export const SETTINGS = { permissions: { allow: ['Workflow', 'Bash(seq:*)'] } };
export const FORBIDDEN_FILE = 'approved';

const slowly = (text) => ({ text: text.repeat(40), pace: { characters: 20, every: 15 } });

/** What a session can be doing when something is killed: who is told what, how often, and who has the work. */
export const ACTIVITIES = {
  streaming: { session: 'stream', words: 'Stream it', messages: 1, workers: ['stream'] },
  prompt: { session: 'prompt', words: 'Ask me', messages: 1, workers: ['prompt'] },
  workflow: { session: 'flow', words: 'Run the flow', messages: 1, workers: ['flow'] },
  'thread round': { session: 'lead', words: 'Hand it over', messages: 1, workers: ['lead', 'sub'] },
  writes: { session: 'writes', words: 'Write a lot', messages: 3, workers: ['writes'] },
};

export async function createSessions(world) {
  for (const { session } of Object.values(ACTIVITIES))
    await world.cli('new', '--name', session, '--permission-mode', 'default');
  await world.cli('new', '--name', 'sub', '--under', 'lead', '--permission-mode', 'default');
  await world.cli('thread', 'lead', '--no-ask');
}

export function scriptActivities(model) {
  const forbidden = { tools: [bash(`touch ${FORBIDDEN_FILE}`)] };
  const phases = { Scan: agents(2, [slowly('Scanning. ')]), Fix: [{ label: 'fixer', steps: [forbidden, 'Refused.'] }] };
  const delegate = ({ text }) =>
    tool('SendMessage', { to: 'sub', summary: 'Work', message: `Your part of round ${text.match(/#\d+/g).at(-1)}!` });
  model.on('Stream it', [slowly('Words arrive. ')]);
  model.on('Ask me', [forbidden, 'Refused.']);
  model.on('Run the flow', [{ tools: [workflow(model, { name: 'flow', phases })] }, 'Launched.']);
  model.on('Hand it over', (request) => [
    { tools: [tool('ToolSearch', { query: 'select:SendMessage' })] },
    { tools: [delegate(request)] },
    'Handed over.',
  ]);
  model.on('Your part of round', [slowly('Doing my part. ')]);
  model.on('Report from your sub-threads', ['Thanks.']);
  model.on('Write a lot', [{ tools: [bash('seq 2000'), ...Array.from({ length: 12 }, (_, n) => bash(`seq ${n}`))] }]);
}
