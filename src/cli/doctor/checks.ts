import { accessSync, constants, existsSync } from 'node:fs';
import manifest from '../../../package.json' with { type: 'json' };
import { type Config, DEFAULT_CONFIG, loadConfig } from '../../config/config.ts';
import { NoServer } from '../../link/errors.ts';
import { compareVersions, describeMismatch, isOutdated } from '../../link/handshake.ts';
import { LOCAL_HOST } from '../../link/link.ts';
import { openLink, whenUp } from '../../link/open.ts';
import { PROTOCOL } from '../../server/contract.ts';
import { StateFile } from '../../store/state-file.ts';
import { type Environment, pathsFor } from '../../system/paths.ts';
import { errorText, plural } from '../../text/format.ts';
import { checkClaude, checkLogin, checkServerLogin } from './claude.ts';
import { type Finding, ok, problem, type Verdict, warning } from './finding.ts';

type Check = readonly [name: string, run: () => Verdict | Promise<Verdict>];

/** Changes nothing and starts no server. With a host, only that one is tried. */
export async function examine(env: Environment, onlyHost: string | undefined): Promise<Finding[]> {
  const config = await loadConfig(env).catch(() => DEFAULT_CONFIG);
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
  const findings: Finding[] = [];
  // In turn, because ssh may ask for a password.
  for (const [check, run] of checks) {
    const verdict = await Promise.resolve()
      .then(run)
      .catch((error) => problem(errorText(error)));
    findings.push({ check, ...verdict });
  }
  return findings;
}

function checkNode(): Verdict {
  const [found, oldest] = [process.versions.node, manifest.engines.node.replace('>=', '')];
  return compareVersions(found, oldest) >= 0 ? ok(found) : problem(`${found} is too old. Install ${oldest} or later.`);
}

async function checkConfig(env: Environment): Promise<Verdict> {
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

async function checkServer(host: string, config: Config, env: Environment): Promise<Verdict> {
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
    if (error instanceof NoServer) return ok('No server is running. The first command that needs one starts it.');
    throw error;
  } finally {
    link.close();
  }
}

function checkTerminal(env: Environment): Verdict {
  const { isTTY, columns, rows } = process.stdout;
  if (!isTTY) return ok('Not checked, as the output is not a terminal');
  if (!env.TERM || env.TERM === 'dumb')
    return problem(`TERM is ${env.TERM || 'not set'}. The UI needs one like xterm.`);
  const text = `${env.TERM}, ${columns}×${rows}${env.TMUX ? ', inside tmux' : ''}`;
  return columns >= 80 && rows >= 24 ? ok(text) : warning(`${text}. The UI is whole from 80×24.`);
}

/** Only reads: opening the store would repair it, which is the server's job. */
function checkStore(folder: string): Verdict {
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
