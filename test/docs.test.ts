import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { IN_A_PANE, keysOf } from '../src/app/commands/help.ts';
import { COMMANDS } from '../src/app/commands/table.ts';
import { Keymap, keyLabel } from '../src/app/keymap.ts';
import { DEFAULT_CONFIG } from '../src/config/config.ts';
import { createWorld } from './support/index.ts';

const keymap = new Keymap(COMMANDS, DEFAULT_CONFIG, false);
const manual = readdirSync('docs')
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const pages = ['README.md', 'CHANGELOG.md', ...manual];
const read = (page) => readFileSync(page, 'utf8');
const mentions = (pattern) =>
  pages.flatMap((page) => [...read(page).matchAll(pattern)].map(([, text]) => [page, text]));

test('the keys page is the command table', async () => {
  const codes = (keys) =>
    keys
      .split('  ')
      .filter(Boolean)
      .map((key) => `\`${key}\``);
  const table = (head, rows) =>
    [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
  const keyCell = (keys) => codes(keys).join(', ');
  const rowsOf = (name) =>
    keymap.commands
      .filter(({ group }) => group === name)
      .map((command) => [keyCell(keysOf(keymap, command)), command.title, `\`${command.id}\``]);
  const page = [
    '# Keys',
    '<!-- Made from the command table by `npx vitest run test/docs -u`. -->',
    '`^B` is the prefix, `Ctrl+B`: press it, let go, then press the key. `Ctrl+Space` works too, also inside tmux. Pressing\nit twice passes it on. `^B :` runs any command by name, and the [config](config.md) binds keys to the ids.\nOn a Russian, Ukrainian or Belarusian layout, a letter after the prefix or with Ctrl counts as the US key in its place.',
    '## In a pane',
    table(
      ['Keys', 'Action'],
      IN_A_PANE.map(([keys, title]) => [keyCell(keys), title]),
    ),
    'The [composer](composer.md), the [transcript](transcript.md) and [prompts](prompts.md) have more keys of their own.',
    ...[...new Set(COMMANDS.map(({ group }) => group))].flatMap((name) => [
      `## ${name}`,
      table(['Keys', 'Command', 'Id'], rowsOf(name)),
    ]),
  ];
  await expect(`${page.join('\n\n')}\n`).toMatchFileSnapshot('../docs/keys.md');
});

test('each key that the docs give after the prefix is bound', () => {
  const bound = keymap.commands.flatMap(({ keys }) => keys.map(keyLabel));
  const named = mentions(/`(?:\^B|Ctrl\+B) ([^` ]+)`/g).filter(([page]) => page !== 'docs/keys.md');
  expect(named.length).toBeGreaterThan(20);
  expect(named.filter(([, key]) => !bound.includes(key))).toEqual([]);
});

test('the docs name every command of the command line, and no other', async () => {
  const { stdout } = await (await createWorld()).cli('--help');
  const commands = [...stdout.matchAll(/^ {2}mullion ([a-z][a-z-]*)/gm)].map(([, name]) => name);
  const named = new Set(mentions(/`mullion ([a-z][a-z-]*)/g).map(([, name]) => name));
  // Hidden from the help, but seen by whoever looks at what ssh runs.
  named.delete('bridge');
  expect([...named].sort()).toEqual(commands.sort());
});

test('each npm script that the docs name exists', () => {
  const { scripts } = JSON.parse(read('package.json'));
  // The other pages show the user's own scripts.
  const named = mentions(/npm run ([\w:]+)/g).filter(([page]) => /README|architecture|install|performance/.test(page));
  expect(named.filter(([, name]) => !scripts[name])).toEqual([]);
});

test('every link leads to a file, and the README leads to every page', () => {
  const links = mentions(/\]\((?!https?:|#)([^)#]+)/g).map(([page, target]) => [page, join(dirname(page), target)]);
  expect(links.filter(([, path]) => !existsSync(path))).toEqual([]);
  const listed = links.filter(([page]) => page === 'README.md').map(([, path]) => path);
  expect(manual.filter((page) => !listed.includes(page))).toEqual([]);
});

test('every link to a section leads to a heading', () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = mentions(/\]\((?!https?:)([^)#]*#[^)]+)/g).filter(([page, link]) => {
    const [file, anchor] = link.split('#');
    return !anchorsOf(file ? join(dirname(page), file) : page).includes(anchor);
  });
  expect(broken).toEqual([]);
});

test('each end-to-end test that the docs name exists', () => {
  const named = [...read('docs/claude-code.md').matchAll(/`([\w-]+\.test\.ts)`: “(.*?)”/g)];
  expect(named.length).toBeGreaterThan(30);
  const missing = named.filter(([, file, title]) => !read(`test/e2e/${file}`).includes(title));
  expect(missing.map(([mention]) => mention)).toEqual([]);
});

test('the docs name the versions of Claude Code that are tested', () => {
  const sdk = JSON.parse(read('node_modules/@anthropic-ai/claude-agent-sdk/package.json'));
  const { config } = JSON.parse(read('package.json'));
  for (const page of ['README.md', 'docs/claude-code.md']) {
    expect(read(page)).toContain(sdk.claudeCodeVersion);
    expect(read(page)).toContain(config.oldestClaude);
  }
});
