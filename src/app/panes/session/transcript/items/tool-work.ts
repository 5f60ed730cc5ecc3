import type { Hunk } from '../../../../../question/question.ts';
import type { Span } from '../../../../../screen/rows.ts';
import type { Chunk } from '../../../../../screen/text/chunk.ts';
import { detailChunks } from '../../../../../screen/text/detail.ts';
import { type Change, changeChunks, changesOf, hunkChunks } from '../../../../../screen/text/diff.ts';
import { DIM, decoration } from '../../../../../screen/text/spans.ts';
import type { StructuredResult, ToolCall } from '../../../../../session/items.ts';
import { plural } from '../../../../../text/format.ts';
import { exchangeChunks } from './message.ts';

/** What a call shows without being opened: a few words on its line, and rows under it. */
export interface Work {
  readonly hint: readonly Span[];
  readonly chunks: readonly Chunk[];
}

export const PREVIEW_ROWS = 20;
const CONTEXT_LINES = 2;

/** For the calls that a person wants to have seen: an edit, a new file, a plan, and the user's own answers. */
export function workOf({ name, details }: ToolCall, structured: StructuredResult | undefined): Work | undefined {
  if (structured?.kind === 'patch') return patchWork(structured.hunks);
  if (structured)
    return { hint: [], chunks: Object.entries(structured.answers).flatMap((pair) => exchangeChunks(...pair)) };
  const changes = details.flatMap((detail) => (detail.kind === 'diff' ? changesOf(detail) : []));
  if (changes.length > 0) return editWork(changes);
  const written = details.find(({ kind }) => kind === 'markdown' || (kind === 'code' && name === 'Write'));
  if (!written || written.kind === 'diff') return undefined;
  const lines = plural(written.text.trimEnd().split('\n').length, 'line');
  return { hint: [decoration(` · ${lines}`, DIM)], chunks: detailChunks(written) };
}

function patchWork(hunks: readonly Hunk[]): Work {
  const count = (mark: string): number => hunks.flatMap(({ lines }) => lines).filter((line) => line[0] === mark).length;
  return { hint: editHint(count('+'), count('-')), chunks: hunkChunks(hunks) };
}

function editWork(changes: readonly Change[]): Work {
  const count = (kind: Change['kind']): number =>
    changes.reduce((sum, change) => sum + (change.kind === kind ? change.lines.length : 0), 0);
  return { hint: editHint(count('added'), count('removed')), chunks: changeChunks(abridge(changes)) };
}

const editHint = (added: number, removed: number): Span[] => [
  decoration(' · ', DIM),
  decoration(`+${added}`, { color: 'green' }),
  decoration(` -${removed}`, { color: 'red' }),
];

/** Keeps only the unchanged lines that stand next to a change, and no more of anything than a preview can show. */
const abridge = (changes: readonly Change[]): Change[] =>
  changes.slice(0, PREVIEW_ROWS + 2).map(({ kind, lines }, index) => {
    if (kind !== 'kept') return { kind, lines: lines.slice(0, PREVIEW_ROWS + 2) };
    const [above, below] = [lines.slice(0, CONTEXT_LINES), lines.slice(-CONTEXT_LINES)];
    if (index === 0) return { kind, lines: below };
    if (index === changes.length - 1) return { kind, lines: above };
    return { kind, lines: lines.length > 2 * CONTEXT_LINES + 1 ? [...above, '⋮', ...below] : lines };
  });
