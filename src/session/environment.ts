// The rules that keep a session on the account and the endpoints that it was made with.
import { createHmac } from 'node:crypto';
import { dirname, resolve } from 'node:path';
import type { QuestionDraft } from '../question/question.ts';
import type { Environment } from '../system/paths.ts';
import { configFolder } from '../system/paths.ts';
import { namesCredential } from '../system/secrets.ts';
import type { SessionInfo } from './state.ts';

type Profile = Pick<SessionInfo, 'claudeFolder' | 'hasDefaultProfile'>;
export type EnvHashes = NonNullable<SessionInfo['envHashes']>;

/** A guarded variable's hash before and now. A missing one means that the variable is not set. */
export interface EnvChange {
  readonly name: string;
  readonly before: string | undefined;
  readonly now: string | undefined;
}

/** The names of variables that choose a server, a database or an account. */
const ENDPOINTS = [
  /(^|_)(URLS?|URIS?|DSN|ENDPOINTS?|CONN(ECTION)?_?STR(INGS?)?)\d*(_|$)/i,
  /_(HOSTS?|HOSTNAME|ADDR|ADDRESS|BROKERS|SERVERS|API_BASE)\d*(_|$)|_PROXY$/i,
  /(^|_)(DB|DATABASE|MYSQL|POSTGRES|MONGO(DB)?|REDIS|SMTP)_(NAME|DB|DATABASE|USER(NAME)?|PORT|SERVER|CONNECTION)(_|$)/i,
  /^(AWS|AZURE|CLOUDSDK|CLAUDE_CODE_USE|ANTHROPIC_VERTEX)_/,
  /^(KUBECONFIG|DOCKER_CONTEXT|GOOGLE_CLOUD_PROJECT|ANTHROPIC_PROFILE|VAULT_NAMESPACE|TF_WORKSPACE)$/,
  /^PG(HOST|HOSTADDR|PORT|USER|PASSFILE|DATABASE|SERVICE)$/,
];
/** Logins, desktops, terminals, editors and prompts make these anew each time. A leading `_` marks a shell's own. */
const PER_LOGIN =
  /^(|SSH|XDG|DBUS|IBUS|AT_SPI|GPG_AGENT|TMUX|ZELLIJ|TERM|ITERM2?|KITTY|WEZTERM|GHOSTTY|WARP|VSCODE|NVIM|STARSHIP|MCFLY|CLAUDE_CODE_MESSAGING)_|^REMOTE_(HOST|ADDR)$/;
const HASH_LENGTH = 16;

/** The profile that a command would give to `claude`. */
export const profileOf = (env: Environment, cwd: string): Profile => ({
  claudeFolder: resolve(cwd, configFolder(env)),
  hasDefaultProfile: !env.CLAUDE_CONFIG_DIR,
});

/** The environment with the variables that select this profile. */
export function withProfile(env: Environment, { claudeFolder, hasDefaultProfile }: Profile): Environment {
  if (!claudeFolder || (hasDefaultProfile === false && resolve(env.CLAUDE_CONFIG_DIR ?? '/') === claudeFolder))
    return env;
  // A session of 0.1.0 has only its folder to go by.
  const isDefault = hasDefaultProfile ?? claudeFolder === configFolder({ HOME: env.HOME });
  return isDefault
    ? { ...env, HOME: dirname(claudeFolder), CLAUDE_CONFIG_DIR: undefined }
    : { ...env, CLAUDE_CONFIG_DIR: claudeFolder };
}

/** Whether a variable names a credential or an endpoint. */
export const isGuarded = (name: string): boolean =>
  !PER_LOGIN.test(name) && (namesCredential(name) || ENDPOINTS.some((pattern) => pattern.test(name)));

/** The hashes of the guarded variables. They can be stored and compared, where the values may not be. */
export function hashEnvironment(env: Environment, key: string): EnvHashes {
  const hash = (text: string): string => createHmac('sha256', key).update(text).digest('hex').slice(0, HASH_LENGTH);
  const guarded = Object.entries(env).filter(([name, value]) => value && isGuarded(name));
  return Object.fromEntries(guarded.map(([name, value]) => [name, hash(`${name}=${value}`)]));
}

export const envChanges = (before: EnvHashes, now: EnvHashes): EnvChange[] =>
  Object.keys({ ...before, ...now })
    .sort()
    .map((name) => ({ name, before: before[name], now: now[name] }))
    .filter((change) => change.before !== change.now);

export const environmentQuestion = (changes: readonly EnvChange[]): QuestionDraft => ({
  kind: 'consent',
  summary: `would wake with another ${changes.map(({ name }) => name).join(', ')}`,
  steps: [
    {
      statement: 'The shell that wakes this session differs from the one that made it.',
      title: 'Wake it with this environment?',
      details: [{ kind: 'text', text: changes.map(describeChange).join('\n') }],
      choices: [
        {
          key: 'y',
          word: 'yes',
          head: 'Yes',
          tail: 'and every session that differs in the same way',
          verdict: 'allow',
        },
        { key: 'n', word: 'no', head: 'No', verdict: 'deny' },
      ],
    },
  ],
});

const describeChange = ({ name, before, now }: EnvChange): string =>
  `${name} ${now === undefined ? 'is missing' : before === undefined ? 'is new' : 'has changed'}`;
