// Runs the end-to-end tests, or the ones named, on the oldest Claude Code that Mullion supports.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

const root = fileURLToPath(new URL('..', import.meta.url));
const version = JSON.parse(readFileSync(`${root}package.json`, 'utf8')).config.oldestClaude;
const name = `@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}`;
const claude = `${root}.oldest/node_modules/${name}/claude`;
const run = execa({ cwd: root, stdio: 'inherit', preferLocal: true });

// The SDK 0.3.N ships Claude Code 2.1.N.
const release = `${name}@${version.replace(/^2\.1\./, '0.3.')}`;
await run('npm', ['install', '--prefix', '.oldest', '--save-exact', '--no-audit', '--no-fund', release]);

const tests = process.argv.length > 2 ? process.argv.slice(2) : ['test/e2e'];
const { exitCode } = await run({ env: { MULLION_TEST_CLAUDE: claude }, reject: false })('vitest', ['run', ...tests]);
process.exitCode = exitCode ?? 1;
