// Syntax highlighting, with each grammar loaded on first use.
import type { HLJSApi } from 'highlight.js';
import { logFailure } from '../../system/log.ts';
import type { Span, Style } from '../rows.ts';
import { type Language, languageNamed } from './languages.ts';

// No blue, yellow or cyan: in many themes the first is lost on black, and the others on white.
const SCOPES: readonly (readonly [Style, readonly string[]])[] = [
  [{ color: 'magenta' }, ['keyword', 'doctag', 'template-tag', 'attr', 'attribute', 'variable', 'meta']],
  [{ color: 'green' }, ['string', 'regexp', 'addition', 'number', 'literal', 'symbol', 'bullet']],
  [{ bold: true }, ['title', 'section', 'name', 'selector-tag', 'selector-class', 'selector-id', 'type', 'built_in']],
  [{ color: 'red' }, ['deletion']],
  [{ dim: true }, ['comment', 'quote']],
  [{}, ['subst']],
];
const STYLES = new Map<string, Style>(
  SCOPES.flatMap(([style, scopes]) => scopes.map((scope) => [`hljs-${scope}`, style] as const)),
);

const ENTITIES: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', '#x27': "'" };

let hljs: HLJSApi | undefined;
let loaded = 0;
let onLoad: (() => void) | undefined;
const requested = new Set<Language>();

/** Code as coloured spans. It stays plain until its language has loaded, which the first call sets off. */
export function highlight(code: string, name: string): Span[] {
  const language = languageNamed(name);
  if (language && hljs?.getLanguage(language.names[0]))
    return parseHtml(hljs.highlight(code, { language: language.names[0], ignoreIllegals: true }).value);
  // If a rebuild has taken the language's file away, plain code is still right.
  if (language && !requested.has(language))
    load(language).catch(logFailure('warn', `Could not load the grammar of ${name}`));
  return [{ text: code }];
}

/** How many languages have loaded. It rises whenever code that was plain may now have colours. */
export const loadedLanguages = (): number => loaded;

export function whenLanguageLoads(listener: () => void): void {
  onLoad = listener;
}

async function load(language: Language): Promise<void> {
  requested.add(language);
  const [core, grammar] = await Promise.all([import('highlight.js/lib/core'), language.load()]);
  hljs = core.default;
  hljs.registerLanguage(language.names[0], grammar.default);
  loaded++;
  onLoad?.();
}

/** Parses the HTML of highlight.js, which is made only of nested spans and escaped text. */
function parseHtml(html: string): Span[] {
  const spans: Span[] = [];
  const styles: (Style | undefined)[] = [];
  for (const [, scope, text] of html.matchAll(/<span class="([^" ]*)[^>]*>|<\/span>|([^<]+)/g)) {
    if (text !== undefined) spans.push({ text: unescapeHtml(text), style: styles.at(-1) });
    else if (scope === undefined) styles.pop();
    else styles.push(STYLES.get(scope) ?? styles.at(-1));
  }
  return spans;
}

const unescapeHtml = (text: string): string =>
  text.replace(/&([#\w]+);/g, (entity, name: string) => ENTITIES[name] ?? entity);
