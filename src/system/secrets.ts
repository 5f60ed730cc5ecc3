import type { Environment } from './paths.ts';

const SECRET_NAME = /(^|_)(API_?KEY|ACCESS_KEY|PRIVATE_KEY|TOKEN|SECRET|PASSWORD|PASSPHRASE|CUSTOM_HEADERS)(_KEY)?$/i;
/** A shorter value is more likely a word that also means other things. */
const SHORTEST_SECRET = 12;
/** Anthropic's keys and tokens, and the credentials in a header or an address. */
const SECRET_FORM = /sk-ant-[\w-]{8,}|(?<=\bBearer )[\w.~+/=-]{12,}|(?<=:\/\/[^\s/:@]{1,256}:)[^\s/@$]{1,256}(?=@)/g;
/** Inline JSON that gives a secret's name a value of its own, and not a `${VARIABLE}`. */
const JSON_FIELD = /"([\w-]{1,256})"\s*:\s*"([^"$][^"]*)"/g;

/** The text with each credential that can be recognised replaced by a mark. */
export function withoutSecrets(text: string, env: Environment): string {
  return Object.entries(env)
    .reduce((rest, [name, value = '']) => (isSecret(name, value) ? rest.replaceAll(value, `[${name}]`) : rest), text)
    .replace(SECRET_FORM, '[secret]');
}

export const holdsSecret = (text: string, env: Environment): boolean =>
  withoutSecrets(text, env) !== text ||
  [...text.matchAll(JSON_FIELD)].some(([, name = '', value = '']) => isSecret(name.replaceAll('-', '_'), value));

const isSecret = (name: string, value: string): boolean => value.length >= SHORTEST_SECRET && SECRET_NAME.test(name);
