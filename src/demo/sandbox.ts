// The sandbox of the demo and the tests: a scratch home, a project and an environment that reach only the scripted
// model.
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { Refusal } from '../system/refusal.ts';

/** File contents by relative path. Those that start with `#!` are made executable. */
export type Files = Readonly<Record<string, string>>;

export interface Sandbox {
  readonly home: string;
  /** A git repository with one commit, which Claude Code trusts. */
  readonly project: string;
  /** Mullion's store. */
  readonly state: string;
  readonly env: Readonly<Record<string, string>>;
}

export interface SandboxOptions {
  readonly modelUrl: string;
  readonly files: Files;
  /** The Claude Code to run, in place of the SDK's own. */
  readonly claude?: string;
}

const API_KEY = 'the-model-is-scripted';

/** Fills the empty folder `root` with a home and a project. Of the caller's environment only PATH gets in. */
export function createSandbox(root: string, { modelUrl, files, claude }: SandboxOptions): Sandbox {
  const home = join(root, 'home');
  const project = join(home, 'shop');
  const state = stateIn(root);
  const temporary = join(root, 'tmp');
  const env = {
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: home,
    LANG: 'C.UTF-8',
    TMPDIR: temporary,
    XDG_RUNTIME_DIR: temporary,
    CLAUDE_CODE_TMPDIR: temporary,
    MULLION_HOME: state,
    MULLION_CLAUDE: claude || sdkClaude(),
    ...modelEnvironment(modelUrl),
  };

  mkdirSync(temporary, { mode: 0o700 });
  writeFiles(home, {
    '.gitconfig': '[user]\n\tname = Mullion\n\temail = mullion@example.com\n',
    '.claude.json': JSON.stringify({
      customApiKeyResponses: { approved: [API_KEY.slice(-20)], rejected: [] },
      projects: { [project]: { hasTrustDialogAccepted: true } },
    }),
  });
  createRepository(project, files, env);
  return { home, project, state, env };
}

export const stateIn = (root: string): string => join(root, 'state');

export function writeFiles(folder: string, files: Files): void {
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}

export function createRepository(folder: string, files: Files, env: Sandbox['env']): void {
  writeFiles(folder, files);
  const git = (...args: string[]): void => {
    const { error, status, stderr } = spawnSync('git', args, { cwd: folder, env, encoding: 'utf8' });
    if (status !== 0) throw new Refusal(error ? 'git is not on the PATH.' : stderr.trim());
  };
  git('init', '--initial-branch=main');
  git('add', '--all');
  git('commit', '--allow-empty', '--message=Start');
}

const modelEnvironment = (url: string): Sandbox['env'] => ({
  ANTHROPIC_BASE_URL: url,
  ANTHROPIC_API_KEY: API_KEY,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  // The model is no proxy, so a request meant for any other host ends there.
  HTTPS_PROXY: url,
  NO_PROXY: new URL(url).hostname,
});

function sdkClaude(): string {
  const sdk = createRequire(import.meta.url).resolve('@anthropic-ai/claude-agent-sdk');
  return createRequire(sdk).resolve(`@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}/claude`);
}
