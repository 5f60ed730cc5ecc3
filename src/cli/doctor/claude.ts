import { execa } from 'execa';
import manifest from '../../../package.json' with { type: 'json' };
import { compareVersions } from '../../link/versions.ts';
import { findClaude } from '../../session/claude/binary.ts';
import { claudeEnvironment } from '../../session/claude/environment.ts';
import type { Environment } from '../../system/paths.ts';
import { oneLine } from '../../text/format.ts';
import { ok, problem, type Verdict, warning } from './finding.ts';

const OLDEST_TESTED = manifest.config.oldestClaude;
/** The SDK 0.3.N ships Claude Code 2.1.N. */
export const NEWEST_TESTED: string = manifest.dependencies['@anthropic-ai/claude-agent-sdk'].replace(/^0\.3\./, '2.1.');
const ANSWER_LIMIT_MS = 15_000;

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

export async function checkLogin(env: Environment): Promise<Verdict> {
  const { failed } = await runClaude(env, ['auth', 'status']);
  return failed ? problem(`Not logged in. Run ${findClaude(env)} auth login.`) : ok('Claude Code has credentials');
}

async function runClaude(env: Environment, args: readonly string[]): Promise<{ failed: boolean; said: string }> {
  const { failed, stdout, stderr, shortMessage } = await execa(findClaude(env), args, {
    // Not the current folder, which may not be trusted.
    cwd: '/',
    env: claudeEnvironment(env),
    extendEnv: false,
    stdin: 'ignore',
    timeout: ANSWER_LIMIT_MS,
    reject: false,
  });
  return { failed, said: stdout || stderr || (shortMessage ?? '') };
}
