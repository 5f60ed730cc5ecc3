// The checks of `mullion doctor`.
import { accessSync, constants, existsSync } from 'node:fs';
import manifest from '../../../package.json' with { type: 'json' };
import { type Config, DEFAULT_CONFIG, loadConfig } from '../../config/config.ts';
import { NoServer, ServerCrashed } from '../../link/errors.ts';
import { compareVersions, describeMismatch, isOutdated } from '../../link/handshake.ts';
import { findLeftovers } from '../../link/leftovers.ts';
import { LOCAL_HOST } from '../../link/link.ts';
import { openLink, whenUp } from '../../link/open.ts';
import { PROTOCOL } from '../../server/contract.ts';
import type { Login } from '../../session/agent.ts';
import { claudeCode } from '../../session/claude/agent.ts';
import { StateFile } from '../../store/state-file.ts';
import { logFailure } from '../../system/log.ts';
import { type Environment, pathsFor } from '../../system/paths.ts';
import { errorText, oneLine, plural } from '../../text/format.ts';

export interface CheckResult {
  readonly status: 'ok' | 'warning' | 'problem';
  readonly text: string;
}

export interface NamedResult extends CheckResult {
  readonly check: string;
}

const ok = (text: string): CheckResult => ({ status: 'ok', text });
const warning = (text: string): CheckResult => ({ status: 'warning', text });
const problem = (text: string): CheckResult => ({ status: 'problem', text });

type Check = readonly [name: string, run: () => CheckResult | Promise<CheckResult>];

/** Runs every check, which changes nothing and starts no server. Given a host, it tries no other. */
export async function runChecks(env: Environment, onlyHost: string | undefined): Promise<NamedResult[]> {
  const config =
    (await loadConfig(env).catch(logFailure('debug', 'Checking with the default config.'))) ?? DEFAULT_CONFIG;
  const hosts = onlyHost ? [onlyHost] : config.hosts.map(({ host }) => host);
  const checks: Check[] = [
    ['Node', checkNode],
    ['Claude Code', () => checkClaude(env)],
    ['Login', () => checkLogin(env)],
    ['Config', () => checkConfig(env)],
    ['Store', () => checkStore(pathsFor(env).state)],
    ['Server', () => checkServer(LOCAL_HOST, config, env)],
    ['Terminal', () => checkTerminal(env)],
    ...hosts.map((host): Check => [`Host ${host}`, () => checkServer(host, config, env)]),
  ];
  const results: NamedResult[] = [];
  // In turn, because ssh may ask for a password.
  for (const [check, run] of checks) {
    const result = await Promise.try(run).catch((error) => problem(errorText(error)));
    results.push({ check, ...result });
  }
  return results;
}

function checkNode(): CheckResult {
  const [found, oldest] = [process.versions.node, manifest.engines.node.replace('>=', '')];
  return compareVersions(found, oldest) >= 0 ? ok(found) : problem(`${found} is too old. Install ${oldest} or later.`);
}

async function checkConfig(env: Environment): Promise<CheckResult> {
  const { configFile } = pathsFor(env);
  const config = await loadConfig(env);
  if (!existsSync(configFile)) return ok(`The defaults, as there is no ${configFile}`);
  // Only the UI knows the command ids that keys can be bound to.
  const [{ Keymap }, { COMMANDS }] = await Promise.all([
    import('../../app/keymap.ts'),
    import('../../app/commands/table.ts'),
  ]);
  new Keymap(COMMANDS, config, false);
  return ok(configFile);
}

async function checkServer(host: string, config: Config, env: Environment): Promise<CheckResult> {
  const link = openLink(host, { config, env, persistent: false, start: false });
  try {
    const greeting = await whenUp(link);
    if (greeting.protocol !== PROTOCOL) return problem(describeMismatch(host, greeting));
    if (isOutdated(greeting)) return warning(describeMismatch(host, greeting));
    const text = `Mullion ${greeting.version}, process ${greeting.pid}, ${plural(greeting.working, 'session')} working or waiting`;
    // A server of the same version may still be an earlier build, without the method.
    const login = await link
      .call('login', {})
      .then(checkServerLogin, (error) => warning(`Its login is unknown: ${errorText(error)}`));
    const status = login.status === 'ok' && greeting.notices.length > 0 ? 'warning' : login.status;
    return { status, text: [text, login.text, ...greeting.notices].join('\n') };
  } catch (error) {
    if (!(error instanceof NoServer)) throw error;
    const leftovers = host === LOCAL_HOST ? findLeftovers(env) : [];
    if (leftovers.length === 0 && !(error instanceof ServerCrashed))
      return ok('No server is running. The first command that needs one starts it.');
    const lines = [
      'No server is running, but its sessions still have processes.',
      ...leftovers.map((each) => `${each.program()} (process ${each.pid})`),
      'Any command, such as mullion ls, starts a server that adopts them. mullion kill-server ends them.',
    ];
    return warning(lines.join('\n'));
  } finally {
    link.close();
  }
}

function checkTerminal(env: Environment): CheckResult {
  const { isTTY, columns, rows } = process.stdout;
  if (!isTTY) return ok('Not checked, as the output is not a terminal');
  if (!env.TERM || env.TERM === 'dumb')
    return problem(`TERM is ${env.TERM || 'not set'}. The UI needs one like xterm.`);
  const text = `${env.TERM}, ${columns}×${rows}${env.TMUX ? ', inside tmux' : ''}`;
  return columns >= 80 && rows >= 24 ? ok(text) : warning(`${text}. The UI is whole from 80×24.`);
}

/** Checks the store without opening it, since that would repair it, which is the server's job. */
function checkStore(folder: string): CheckResult {
  if (!existsSync(folder)) return ok(`${folder}, to be made on first use`);
  try {
    accessSync(folder, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    return problem(`Expected a folder that you can write to: ${errorText(error)}`);
  }
  const file = new StateFile(folder);
  file.refuseIfNewer();
  return file.isDamaged()
    ? warning(`${file.path} is damaged. The next server rebuilds it from the journals.`)
    : ok(folder);
}

const OLDEST_TESTED = manifest.config.oldestClaude;
/** The SDK 0.3.N ships Claude Code 2.1.N. */
export const NEWEST_TESTED: string = manifest.dependencies['@anthropic-ai/claude-agent-sdk'].replace(/^0\.3\./, '2.1.');

export async function checkClaude(env: Environment): Promise<CheckResult> {
  const [path, said] = [claudeCode.findBinary(env), await claudeCode.version(env)];
  const version = /^\d+\.\d+\.\d+/.exec(said)?.[0];
  if (!version) return problem(`${path} did not give its version: ${oneLine(said)}`);
  const found = `${version}, ${path}`;
  const range = `the tested range, ${OLDEST_TESTED} to ${NEWEST_TESTED}`;
  if (compareVersions(version, OLDEST_TESTED) < 0) return problem(`${found}\nOlder than ${range}. Run claude update.`);
  if (compareVersions(version, NEWEST_TESTED) > 0)
    return warning(`${found}\nNewer than ${range}. If anything looks wrong, upgrade Mullion.`);
  return ok(found);
}

const KEY_NOTES = {
  approved: [],
  declined: ['ANTHROPIC_API_KEY is set but not used, as you declined it. /config in claude changes that.'],
  unanswered: ['ANTHROPIC_API_KEY is set. The next session asks whether to use it.'],
};

const KEYCHAIN_ADVICE = [
  'If you have logged in: a process that was started over SSH can’t read the Keychain.',
  'Run mullion kill-server, then start Mullion from a terminal on that Mac’s own screen.',
  'Or run claude setup-token, and set CLAUDE_CODE_OAUTH_TOKEN to what it prints.',
];

export async function checkLogin(env: Environment): Promise<CheckResult> {
  const login = await claudeCode.readLogin(env);
  const advice = login.isMac && env.SSH_CONNECTION ? KEYCHAIN_ADVICE : [];
  const lines = login.credential
    ? [login.credential]
    : [`Not logged in. Run ${claudeCode.findBinary(env)} auth login.`, ...advice];
  return loginResult(login, [...lines, ...KEY_NOTES[login.key ?? 'approved']]);
}

/** Checks the login that a server can see, which is the one that its sessions get. */
export function checkServerLogin(login: Login): CheckResult {
  if (login.credential) return ok(`New sessions use ${login.credential}`);
  const text = 'Claude Code finds no login when this server runs it. Run claude auth login on its machine.';
  const advice = login.isMac
    ? KEYCHAIN_ADVICE
    : ['If you have logged in, run mullion kill-server and start Mullion again.'];
  return loginResult(login, [text, ...advice]);
}

const loginResult = ({ credential, key }: Login, lines: readonly string[]): CheckResult =>
  (credential ? ok : key === 'unanswered' ? warning : problem)(lines.join('\n'));
