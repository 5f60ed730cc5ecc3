import type { Hunk } from '../question/question.ts';

/** What a person wants to see of a result, where its text is worded for Claude. */
export type Gist =
  | { readonly kind: 'patch'; readonly hunks: readonly Hunk[] }
  | { readonly kind: 'answers'; readonly answers: Readonly<Record<string, string>> };
