// The languages that have syntax highlighting.
import type { LanguageFn } from 'highlight.js';

export interface Language {
  /** What a code fence or a file's extension may call it. */
  readonly names: readonly [string, ...string[]];
  readonly load: () => Promise<{ default: LanguageFn }>;
}

const LANGUAGES: readonly Language[] = [
  { names: ['bash', 'sh', 'zsh', 'shell'], load: () => import('highlight.js/lib/languages/bash') },
  { names: ['c', 'h'], load: () => import('highlight.js/lib/languages/c') },
  { names: ['cpp', 'c++', 'cc', 'cxx', 'hpp'], load: () => import('highlight.js/lib/languages/cpp') },
  { names: ['csharp', 'cs', 'c#'], load: () => import('highlight.js/lib/languages/csharp') },
  { names: ['css'], load: () => import('highlight.js/lib/languages/css') },
  { names: ['dart'], load: () => import('highlight.js/lib/languages/dart') },
  { names: ['diff', 'patch'], load: () => import('highlight.js/lib/languages/diff') },
  { names: ['dockerfile', 'docker'], load: () => import('highlight.js/lib/languages/dockerfile') },
  { names: ['elixir', 'ex', 'exs'], load: () => import('highlight.js/lib/languages/elixir') },
  { names: ['go', 'golang'], load: () => import('highlight.js/lib/languages/go') },
  { names: ['graphql', 'gql'], load: () => import('highlight.js/lib/languages/graphql') },
  { names: ['haskell', 'hs'], load: () => import('highlight.js/lib/languages/haskell') },
  { names: ['ini', 'toml'], load: () => import('highlight.js/lib/languages/ini') },
  { names: ['java'], load: () => import('highlight.js/lib/languages/java') },
  { names: ['javascript', 'js', 'jsx', 'mjs', 'cjs'], load: () => import('highlight.js/lib/languages/javascript') },
  { names: ['json', 'jsonc', 'jsonl'], load: () => import('highlight.js/lib/languages/json') },
  { names: ['kotlin', 'kt', 'kts'], load: () => import('highlight.js/lib/languages/kotlin') },
  { names: ['lua'], load: () => import('highlight.js/lib/languages/lua') },
  { names: ['makefile', 'make', 'mk'], load: () => import('highlight.js/lib/languages/makefile') },
  { names: ['markdown', 'md'], load: () => import('highlight.js/lib/languages/markdown') },
  { names: ['nix'], load: () => import('highlight.js/lib/languages/nix') },
  { names: ['perl', 'pl'], load: () => import('highlight.js/lib/languages/perl') },
  { names: ['php'], load: () => import('highlight.js/lib/languages/php') },
  { names: ['powershell', 'ps1'], load: () => import('highlight.js/lib/languages/powershell') },
  { names: ['protobuf', 'proto'], load: () => import('highlight.js/lib/languages/protobuf') },
  { names: ['python', 'py'], load: () => import('highlight.js/lib/languages/python') },
  { names: ['r'], load: () => import('highlight.js/lib/languages/r') },
  { names: ['ruby', 'rb'], load: () => import('highlight.js/lib/languages/ruby') },
  { names: ['rust', 'rs'], load: () => import('highlight.js/lib/languages/rust') },
  { names: ['scala'], load: () => import('highlight.js/lib/languages/scala') },
  { names: ['scss'], load: () => import('highlight.js/lib/languages/scss') },
  { names: ['sql'], load: () => import('highlight.js/lib/languages/sql') },
  { names: ['swift'], load: () => import('highlight.js/lib/languages/swift') },
  { names: ['typescript', 'ts', 'tsx', 'mts', 'cts'], load: () => import('highlight.js/lib/languages/typescript') },
  { names: ['xml', 'html', 'svg', 'vue'], load: () => import('highlight.js/lib/languages/xml') },
  { names: ['yaml', 'yml'], load: () => import('highlight.js/lib/languages/yaml') },
];

const BY_NAME = new Map(LANGUAGES.flatMap((language) => language.names.map((name) => [name, language] as const)));

export const languageNamed = (name: string): Language | undefined => BY_NAME.get(name.toLowerCase());
