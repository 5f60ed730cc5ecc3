// The Markdown lexer, which is marked.
import { Marked, type MarkedToken, type Token, type TokenizerObject } from 'marked';

/** Has marked try one of its rules only where a sign of it stands. Its patterns take milliseconds to compile. */
const onlyAt = (sign: RegExp) => (source: string) => (sign.test(source) ? false : undefined);

const tokenizer: TokenizerObject = {
  // marked swallows link definitions. Left as text, they hide nothing and need no other section to make sense.
  def: () => undefined,
  blockquote: onlyAt(/^ {0,3}>/),
  html: onlyAt(/^ {0,3}</),
  lheading: onlyAt(/\n {0,3}(=+|-+) *(\n|$)/),
  table: onlyAt(/^.*\n[ |:]*-/),
  tag: onlyAt(/^</),
  autolink: onlyAt(/^</),
  link: onlyAt(/^!?\[/),
  reflink: onlyAt(/^!?\[/),
  del: onlyAt(/^~/),
  emStrong: onlyAt(/^[*_]/),
};

// Made on first use, which is when the bundle loads the library.
let marked: Marked | undefined;

export function lex(markdown: string): readonly MarkedToken[] {
  marked ??= new Marked({ gfm: true, tokenizer });
  return asMarkedTokens(marked.lexer(markdown));
}

/** Narrows the type: with no extensions there are no tokens but marked's own. */
export const asMarkedTokens = (tokens: readonly Token[] = []): readonly MarkedToken[] =>
  tokens as readonly MarkedToken[];
