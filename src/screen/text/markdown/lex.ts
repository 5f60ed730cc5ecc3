import { Marked, type MarkedToken, type Token } from 'marked';

// marked swallows link definitions. Left as text, they hide nothing and need no other section to make sense.
const marked = new Marked({ gfm: true, tokenizer: { def: () => undefined } });

export const lex = (markdown: string): readonly MarkedToken[] => known(marked.lexer(markdown));

/** With no extensions there are no tokens but marked's own. */
export const known = (tokens: readonly Token[] = []): readonly MarkedToken[] => tokens as readonly MarkedToken[];
