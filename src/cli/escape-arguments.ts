// yargs reads meaning into some plain text: a leading dash, quotes, `help`, `true`. A mark hides such words from it.

/** No argument can hold this character, so it is never the user's own. */
const MARK = '\0';
const OPTION = /^(--[a-z][\w-]*(=.*)?|-[a-z]+)$/is;
const MISREAD = /^[-'"]|^(help|true|false)$/;

export interface Words {
  readonly forYargs: string[];
  /** What follows `--`. It is in `forYargs` too, as text. */
  readonly afterDashes: readonly string[];
}

export const looksLikeOption = (word: string): boolean => OPTION.test(word);

export function shield(argv: readonly string[]): Words {
  const dashes = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const afterDashes = argv.slice(dashes + 1);
  const before = argv
    .slice(0, dashes)
    .map((word) => (!looksLikeOption(word) && MISREAD.test(word) ? MARK + word : word));
  return { forYargs: [...before, ...afterDashes.map((word) => MARK + word)], afterDashes };
}

/** Takes the marks off again, in place, once yargs has parsed. */
export function unshield(args: Record<string, unknown>): void {
  const plain = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(plain);
    return typeof value === 'string' ? value.replace(MARK, '') : value;
  };
  for (const [name, value] of Object.entries(args)) args[name] = plain(value);
}
