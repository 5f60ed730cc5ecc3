// Recognises credentials by their names and their forms, so that none reaches the store or the log.
import type { Environment } from './paths.ts';

/** A word that names a credential, anywhere in a name. Those of the first group may also end a word, as in `PGPASSWORD`. */
const CREDENTIAL_WORD =
  /(TOKEN|SECRETS?|PASS(WORD|WD|PHRASE)|(API|ACCESS|PRIVATE|SECRET)KEYS?|SSHPASS|(^|_)(KEYS?|PASS|PW|PAT|AUTH|AUTHORIZATION|BEARER|CRED(ENTIAL)?S?|COOKIE|JWT|SALT|WEBHOOK|CUSTOM_HEADERS)|_PWD)\d*(_|$)/i;
/** Names with such a word that hold a folder or a setting of git's. */
const NO_CREDENTIAL = /^(_*(OLD|LAST|PREV(IOUS)?|ORIG(INAL)?)_PWD|GIT_CONFIG_KEY_\d+)$/i;
/** Names that end like this say where a credential is, or what kind it is. */
const ABOUT_CREDENTIAL = /_(FILE|PATH|DIR|SOCK|HOST|DOMAIN|ENDPOINT|ID|NAME|USER|TYPE|MODE|METHOD|HELPER|COMMAND)$/i;
/** A shorter value is more likely a word that also means other things. */
const MIN_SECRET_LENGTH = 12;
/** Base64 may start with a slash too, but has no dot. */
const FILE_PATH = /^~?\/.*\./;

const MASK = '[secret]';
/** Anthropic's keys and tokens, and the credentials in a header, an address or a connection string. */
const SECRET_FORM =
  /sk-ant-[\w-]{8,}|(?<=\bBearer )[\w.~+/=-]{12,}|(?<=:\/\/[^\s/:@]{0,256}:)[^\s/@$]{1,256}(?=@)|(?<=;(?:Password|Pwd|AccountKey)=)[^\s;"$]+/g;
/** In inline JSON, a field or a listed flag with a value of its own, and not a `${VARIABLE}`. */
const JSON_VALUE = /(?<=")(?:([\w-]{1,256})"\s*:\s*"|(-[\w-]{1,256})(?:"\s*,\s*"|=))(?=([^"$][^"]*)")/g;
/** What leads up to a value in a command: `--name `, `name=`, `"name": ` or `Name: Basic `. */
const VALUE_LEAD =
  /(?<![\w-])(?:(-[\w-]{1,256}) +(?!-)|([\w-]{1,256})["']?(?:=|:-|: *)(?:(?:Basic|Bearer|Token) +)?)/gi;
/** A literal value. It ends before anything that a shell would run or expand, which the user has to see. */
const LITERAL_VALUE = /^(?:"[^"$`]+"|'[^']+'|[^\s"'$`;&|<>(){}]+)/;

/** The text with each credential that can be recognised replaced by a mask. */
export function withoutSecrets(text: string, env: Environment): string {
  return Object.entries(env)
    .reduce((rest, [name, value = '']) => (isSecret(name, value) ? rest.replaceAll(value, `[${name}]`) : rest), text)
    .replace(SECRET_FORM, MASK);
}

/** A command line as text. It also masks each value, however short, that follows a secret's flag or name. */
export function commandWithoutSecrets(words: readonly string[], env: Environment): string {
  const masked = words.map((word, index) => {
    const previous = words[index - 1] ?? '';
    const isFlagValue = /^-[\w-]+$/.test(previous) && isSecretName(previous) && !/^(--|\$\{\w+\}$)/.test(word);
    return isFlagValue ? MASK : maskNamedValues(word);
  });
  return withoutSecrets(masked.join(' '), env);
}

export const holdsSecret = (text: string, env: Environment): boolean =>
  withoutSecrets(text, env) !== text ||
  text.matchAll(JSON_VALUE).some(([, field, flag = '', value = '']) => isSecret(field ?? flag, value));

/** Whether a variable is a credential, or chooses one, as `TOKEN_FILE` does. */
export const namesCredential = (name: string): boolean => CREDENTIAL_WORD.test(name) && !NO_CREDENTIAL.test(name);

/** Whether a variable, a flag, a header or a field of this name holds a secret. */
function isSecretName(name: string): boolean {
  const variable = name.replaceAll('-', '_');
  return namesCredential(variable) && !ABOUT_CREDENTIAL.test(variable);
}

const isSecret = (name: string, value: string): boolean =>
  value.length >= MIN_SECRET_LENGTH && isSecretName(name) && !FILE_PATH.test(value);

function maskNamedValues(text: string): string {
  let [masked, copied] = ['', 0];
  for (const { 0: lead, 1: flag, 2: name = '', index } of text.matchAll(VALUE_LEAD)) {
    const start = index + lead.length;
    const value = index >= copied && isSecretName(flag ?? name) && LITERAL_VALUE.exec(text.slice(start))?.[0];
    if (value) [masked, copied] = [masked + text.slice(copied, start) + MASK, start + value.length];
  }
  return masked + text.slice(copied);
}
