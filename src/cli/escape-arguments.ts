// Escaping arguments for yargs, which reads meaning into some plain text: a leading dash, quotes, `help`, `true`.

/** The prefix that hides a word from yargs. No argument can hold this character, so it is never the user's own. */
const ESCAPE = '\0';
const OPTION = /^(--[a-z][\w-]*(=.*)?|-[a-z]+)$/is;
const NEEDS_ESCAPE = /^[-'"]|^(help|true|false)$/;

export interface EscapedArguments {
  readonly forYargs: string[];
  /** What follows `--`. It is in `forYargs` too, as text. */
  readonly afterDashes: readonly string[];
}

export const looksLikeOption = (word: string): boolean => OPTION.test(word);

export function escapeArguments(argv: readonly string[]): EscapedArguments {
  const dashes = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const afterDashes = argv.slice(dashes + 1);
  const before = argv
    .slice(0, dashes)
    .map((word) => (!looksLikeOption(word) && NEEDS_ESCAPE.test(word) ? ESCAPE + word : word));
  return { forYargs: [...before, ...afterDashes.map((word) => ESCAPE + word)], afterDashes };
}

/** Removes the prefixes, in place, once yargs has parsed. */
export function unescapeArguments(args: Record<string, unknown>): void {
  const plain = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(plain);
    return typeof value === 'string' ? value.replace(ESCAPE, '') : value;
  };
  for (const [name, value] of Object.entries(args)) args[name] = plain(value);
}
