// The credential that pays for a session. Claude Code's own UI uses an `ANTHROPIC_API_KEY` only once the user has
// approved it, while headless mode uses any, even over a login. So Mullion asks, and shares the UI's answers.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import * as z from 'zod';
import type { QuestionDraft } from '../../question/question.ts';
import type { Environment } from '../../system/paths.ts';
import { configFolder } from '../../system/paths.ts';
import { parseJson } from '../../text/json.ts';
import type { KeyStatus, Login } from '../agent.ts';
import { findClaude } from './binary.ts';
import { claudeEnvironment } from './environment.ts';
import { globalConfigFile, readJsonFile, updateJsonFile, withFileLock } from './files.ts';
import { type KnownSettings, readUserSettings, settingsSchema, strongest } from './settings.ts';
import { maybe } from './stream/messages.ts';

const keyEndings = z.array(z.string()).optional();
const globalConfig = z.looseObject({
  customApiKeyResponses: z.looseObject({ approved: keyEndings, rejected: keyEndings }).optional(),
});

/** Claude Code knows a key by its end. */
const keyEnding = (key: string): string => key.trim().slice(-20);

/** The key that headless mode would use. */
export const apiKeyOf = (env: Environment, settings: readonly KnownSettings[]): string | undefined =>
  effectiveVariable('ANTHROPIC_API_KEY', env, settings);

/** A variable as Claude Code sees it: settings outrank the `env` of its global config, and that the environment. */
function effectiveVariable(name: string, env: Environment, settings: readonly KnownSettings[]): string | undefined {
  const global = settingsSchema.parse(readJsonFile(globalConfigFile(env)));
  return (strongest([global, ...settings], (each) => each.env?.[name]) ?? env[name]) || undefined;
}

/** The user's answer about a key. It needs none where it is all there is, as where `claude` was never set up. */
export function keyStatus(key: string, env: Environment, settings: readonly KnownSettings[]): KeyStatus {
  const config = globalConfig.safeParse(readJsonFile(globalConfigFile(env))).data;
  if (!config) return 'unanswered';
  if (config.customApiKeyResponses?.approved?.includes(keyEnding(key))) return 'approved';
  if (config.customApiKeyResponses?.rejected?.includes(keyEnding(key))) return 'declined';
  const hasChoice =
    config.hasCompletedOnboarding ||
    config.oauthAccount ||
    config.primaryApiKey ||
    ['CLAUDE_CODE_OAUTH_TOKEN', 'ANTHROPIC_AUTH_TOKEN'].some((name) => effectiveVariable(name, env, settings)) ||
    settings.some((each) => each.apiKeyHelper) ||
    existsSync(join(configFolder(env), '.credentials.json'));
  return hasChoice ? 'unanswered' : 'approved';
}

export function saveKeyAnswer(key: string, isApproved: boolean, env: Environment): Promise<void> {
  const [path, ending] = [globalConfigFile(env), keyEnding(key)];
  const listed = (endings: string[] = [], belongs = false): string[] => [
    ...endings.filter((each) => each !== ending),
    ...(belongs ? [ending] : []),
  ];
  return withFileLock(path, () =>
    updateJsonFile(path, globalConfig, (config) => {
      const answers = config.customApiKeyResponses;
      const [approved, rejected] = [listed(answers?.approved, isApproved), listed(answers?.rejected, !isApproved)];
      return { ...config, customApiKeyResponses: { ...answers, approved, rejected } };
    }),
  );
}

export const keyQuestion = (key: string): QuestionDraft => ({
  kind: 'consent',
  summary: 'asks whether to use ANTHROPIC_API_KEY',
  steps: [
    {
      title: `Use the ANTHROPIC_API_KEY that ends in ${key.trim().slice(-4)}?`,
      details: [
        {
          kind: 'text',
          text: 'Its account would be billed, in place of your login. The answer holds for `claude` too, whose /config changes it.',
        },
      ],
      choices: [
        { key: 'y', word: 'yes', head: 'Yes, bill this key', verdict: 'allow' },
        { key: 'n', word: 'no', head: 'No, use my login', verdict: 'deny', recommended: true },
      ],
    },
  ],
});

/** An empty key in the strongest settings hides one that weaker settings or the global config give. */
export const NO_API_KEY = { env: { ANTHROPIC_API_KEY: '' } };

const text = maybe(z.string());
const accountSchema = z
  .object({
    apiProvider: text,
    apiKeySource: text,
    tokenSource: text,
    authMethod: text,
    subscriptionType: text,
    email: text,
  })
  .catch({});

const PROVIDERS: Readonly<Record<string, string>> = { bedrock: 'Bedrock', vertex: 'Vertex AI', foundry: 'Foundry' };
const KEY_SOURCES: Readonly<Record<string, string>> = { '/login managed key': 'Console login' };

/** Names the credential as "kind (which one)", from a process's account or from the output of `claude auth status`. */
export function describeCredential(account: unknown): string {
  const { apiProvider, apiKeySource, tokenSource, authMethod, subscriptionType, email } = accountSchema.parse(account);
  if (apiProvider && apiProvider !== 'firstParty') return PROVIDERS[apiProvider] ?? apiProvider;
  // A login outranks only the key that an earlier login left.
  const hasKey = apiKeySource && apiKeySource !== 'none' && !(subscriptionType && apiKeySource in KEY_SOURCES);
  if (hasKey) return `API key (${KEY_SOURCES[apiKeySource] ?? apiKeySource})`;
  const plan = subscriptionType?.replace(
    /^(Claude )?(.)/,
    (_, __, initial: string) => `Claude ${initial.toUpperCase()}`,
  );
  if (plan) return email ? `${plan} (${email})` : plan;
  const token = [tokenSource, authMethod].find((source) => source && source !== 'none');
  return token ? `token (${token})` : 'not logged in';
}

const COMMAND_TIMEOUT_MS = 15_000;

/** The credential that a session would use, if this process started it with this environment. */
export async function readLogin(env: Environment): Promise<Login> {
  const settings = [readUserSettings(env)];
  const apiKey = apiKeyOf(env, settings);
  const key = apiKey ? keyStatus(apiKey, env, settings) : undefined;
  const flags = key && key !== 'approved' ? ['--settings', JSON.stringify(NO_API_KEY)] : [];
  const { failed, output } = await runClaude(flags.length > 0 ? { ...env, ...NO_API_KEY.env } : env, [
    ...flags,
    'auth',
    'status',
  ]);
  return {
    credential: failed ? undefined : describeCredential(parseJson(output)),
    key,
    isMac: process.platform === 'darwin',
  };
}

/** Runs a command of Claude Code's that starts no conversation. */
export async function runClaude(
  env: Environment,
  args: readonly string[],
): Promise<{ failed: boolean; output: string }> {
  const { failed, stdout, stderr, shortMessage } = await execa(findClaude(env), args, {
    // Not the current folder, which may not be trusted.
    cwd: '/',
    env: claudeEnvironment(env),
    extendEnv: false,
    stdin: 'ignore',
    timeout: COMMAND_TIMEOUT_MS,
    reject: false,
  });
  return { failed, output: stdout || stderr || (shortMessage ?? '') };
}
