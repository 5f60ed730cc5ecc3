import { expect, test } from 'vitest';
import { envChanges, hashEnvironment, isGuarded, profileOf, withProfile } from '../../src/session/environment.ts';

test.each(
  'DATABASE_URL ANTHROPIC_API_KEY GH_TOKEN AWS_PROFILE AWS_REGION KUBECONFIG PGHOST DOCKER_HOST https_proxy DB_PASSWORD GOOGLE_APPLICATION_CREDENTIALS SENTRY_DSN CLAUDE_CODE_USE_BEDROCK DATABASE_URL_RO DB_CONNECTION_STRING VAULT_ADDR SECRET_KEY_BASE MYSQL_PWD GITHUB_PAT PGPASSWORD API_KEY_2 STRIPE_KEY_LIVE DB_HOST_REPLICA DB_NAME KAFKA_BROKERS OPENAI_API_BASE REDISCLI_AUTH TOKEN_FILE ANTHROPIC_CUSTOM_HEADERS ConnectionStrings__Default'.split(
    ' ',
  ),
)('%s is guarded', (name) => expect(isGuarded(name)).toBe(true));

test.each(
  'PATH TERM PWD SHLVL SSH_AUTH_SOCK SSH_CONNECTION TMUX ITERM_PROFILE STARSHIP_SESSION_KEY KITTY_PUBLIC_KEY VSCODE_GIT_IPC_AUTH_TOKEN MONKEY KEYTIMEOUT OLDPWD _ __LAST_PWD SSH_CLIENT SSH_ASKPASS DBUS_SESSION_BUS_ADDRESS AT_SPI_BUS_ADDRESS XDG_ACTIVATION_TOKEN XAUTHORITY TMUX_PANE TERM_SESSION_ID GPG_TTY ITERM_SESSION_ID ITERM2_COOKIE VSCODE_IPC_HOOK_CLI GIT_ASKPASS GIT_CONFIG_KEY_0 GIT_AUTHOR_NAME NVIM_LISTEN_ADDRESS GNOME_KEYRING_CONTROL CLAUDE_CODE_SSE_PORT HOST HOSTNAME USER DISPLAY MAX_THINKING_TOKENS'.split(
    ' ',
  ),
)('%s never asks', (name) => expect(isGuarded(name)).toBe(false));

test('a change is a guarded variable that is missing, different or new', () => {
  const before = hashEnvironment({ A_URL: 'staging', B_TOKEN: 'b', C_KEY: 'c', PATH: '/bin' }, 'key');
  const now = hashEnvironment({ A_URL: 'production', C_KEY: 'c', D_URL: 'd', E_URL: '', PATH: '/usr/bin' }, 'key');
  expect(envChanges(before, now).map(({ name }) => name)).toEqual(['A_URL', 'B_TOKEN', 'D_URL']);
});

test('a hash says nothing without its key, nor that two variables are equal', () => {
  const env = { A_URL: 'staging', B_URL: 'staging' };
  expect(hashEnvironment(env, 'one').A_URL).not.toBe(hashEnvironment(env, 'other').A_URL);
  expect(hashEnvironment(env, 'one').A_URL).not.toBe(hashEnvironment(env, 'one').B_URL);
});

test.each([
  ['its own folder', profileOf({ HOME: '/h', CLAUDE_CONFIG_DIR: '/work' }, '/'), '/work'],
  ['a relative folder', profileOf({ HOME: '/h', CLAUDE_CONFIG_DIR: 'work' }, '/shop'), '/shop/work'],
  ['the default', profileOf({ HOME: '/h' }, '/'), undefined],
  ['the default folder, named', profileOf({ HOME: '/h', CLAUDE_CONFIG_DIR: '/h/.claude' }, '/'), '/h/.claude'],
  ['the default, in 0.1.0', { claudeFolder: '/h/.claude' }, undefined],
  ['its own folder, in 0.1.0', { claudeFolder: '/work' }, '/work'],
])('a session made with %s keeps it in any shell', (_, profile, expected) => {
  for (const CLAUDE_CONFIG_DIR of [undefined, '/other'])
    expect(withProfile({ HOME: '/h', CLAUDE_CONFIG_DIR }, profile)).toEqual({
      HOME: '/h',
      CLAUDE_CONFIG_DIR: expected,
    });
});
