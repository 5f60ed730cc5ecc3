import manifest from '../../../package.json' with { type: 'json' };
import { compareVersions } from '../../link/handshake.ts';
import { findClaude } from '../../session/claude/binary.ts';
import { type Login, readLogin, runClaude } from '../../session/claude/credential.ts';
import type { Environment } from '../../system/paths.ts';
import { oneLine } from '../../text/format.ts';
import { ok, problem, type Verdict, warning } from './finding.ts';

const OLDEST_TESTED = manifest.config.oldestClaude;
/** The SDK 0.3.N ships Claude Code 2.1.N. */
export const NEWEST_TESTED: string = manifest.dependencies['@anthropic-ai/claude-agent-sdk'].replace(/^0\.3\./, '2.1.');

export async function checkClaude(env: Environment): Promise<Verdict> {
  const [path, { said }] = [findClaude(env), await runClaude(env, ['--version'])];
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

const KEYCHAIN_CURE = [
  'If you have logged in: a process that was started over SSH can’t read the Keychain.',
  'Run mullion kill-server, then start Mullion from a terminal on that Mac’s own screen.',
  'Or run claude setup-token, and set CLAUDE_CODE_OAUTH_TOKEN to what it prints.',
];

export async function checkLogin(env: Environment): Promise<Verdict> {
  const login = await readLogin(env);
  const cure = login.isMac && env.SSH_CONNECTION ? KEYCHAIN_CURE : [];
  const lines = login.credential ? [login.credential] : [`Not logged in. Run ${findClaude(env)} auth login.`, ...cure];
  return verdictOf(login, [...lines, ...KEY_NOTES[login.key ?? 'approved']]);
}

/** Sessions get the login that their server can see. */
export function checkServerLogin(login: Login): Verdict {
  if (login.credential) return ok(`New sessions use ${login.credential}`);
  const text = 'Claude Code finds no login when this server runs it. Run claude auth login on its machine.';
  const cure = login.isMac
    ? KEYCHAIN_CURE
    : ['If you have logged in, run mullion kill-server and start Mullion again.'];
  return verdictOf(login, [text, ...cure]);
}

const verdictOf = ({ credential, key }: Login, lines: readonly string[]): Verdict =>
  (credential ? ok : key === 'unanswered' ? warning : problem)(lines.join('\n'));
