const question = (kind, steps, more = {}) => ({ id: kind, kind, askedAt: 0, summary: 'asks', steps, ...more });

const VERDICTS = [
  { key: 'y', word: 'yes', head: 'Yes', verdict: 'allow' },
  { key: 'a', word: 'always', head: 'Always, in this project' },
  {
    key: 'n',
    word: 'no',
    head: 'No, and say why',
    verdict: 'deny',
    input: { prompt: 'What should Claude do instead?' },
  },
];

export const permission = (command = 'npm run docs:build', more = {}) =>
  question(
    'permission',
    [{ title: 'Run this command?', details: [{ kind: 'code', text: command }], choices: VERDICTS }],
    more,
  );

export const numberedLines = (count) =>
  Array.from({ length: count }, (_, index) => `echo line-${index + 1}.`).join('\n');

const OTHER = { key: 'o', head: 'Something else', input: { prompt: 'Your answer', required: true } };

export const DATABASE = {
  title: 'Which database?',
  choices: [{ key: '1', head: 'Postgres', detail: 'Runs as a server' }, { key: '2', head: 'SQLite, in a file' }, OTHER],
};

export const CHECKS = {
  title: 'Which checks?',
  multiple: true,
  choices: [{ key: '1', head: 'Lint' }, { key: '2', head: 'Types' }, { key: '3', head: 'Tests' }, OTHER],
};

export const asking = (...steps) => question('question', steps);

export const editable = (initial) =>
  question('send', [
    {
      title: 'Send this to docs?',
      details: [{ kind: 'text', text: initial }],
      choices: [
        VERDICTS[0],
        { key: 'e', head: 'Edit it first', input: { prompt: 'Message', initial, required: true } },
      ],
    },
  ]);
