// Draws a tool call: its line, its preview, and its input and result.
import type { Hunk } from '../../../../../question/question.ts';
import type { Span } from '../../../../../screen/rows.ts';
import { CHUNK_LENGTH, type Chunk } from '../../../../../screen/text/chunk.ts';
import { detailChunks } from '../../../../../screen/text/detail.ts';
import { type Change, changeChunks, changesOf, hunkChunks } from '../../../../../screen/text/diff.ts';
import { type PlainOptions, plainChunks } from '../../../../../screen/text/plain.ts';
import { DIM, decoration } from '../../../../../screen/text/spans.ts';
import type { StructuredResult, ToolCall, ToolItem, ToolResult } from '../../../../../session/items.ts';
import { formatCount, oneLine, plural } from '../../../../../text/format.ts';
import { type Fold, flatSpans, foldChunk, indented, previewChunk } from './chunks.ts';
import { exchangeChunks } from './message.ts';

const MARKS: Readonly<Record<ToolResult['outcome'] | 'running', Span>> = {
  running: decoration('◐ ', { color: 'cyan' }),
  done: decoration('● ', { color: 'green' }),
  failed: decoration('✕ ', { color: 'red' }),
  stopped: decoration('■ ', DIM),
};
const RESULT_BAR = [decoration('  │ ', DIM)];

/** A call in one line, which opens to all of its input and its result: `whole`, if the item has only the start. */
export function toolChunks({ call, result }: ToolItem, fold: Fold, whole?: readonly Chunk[]): Chunk[] {
  const structured = result?.structured;
  const hunks = structured?.kind === 'patch' ? structured.hunks : undefined;
  const details = call.details.map((detail) => (detail.kind === 'diff' && hunks ? { ...detail, hunks } : detail));
  const preview = !result || result.outcome === 'done' ? toolPreview(call, structured) : undefined;
  const title = [
    { text: call.name, style: { bold: true } },
    { text: call.subject && ' ' },
    ...flatSpans(wholeSubject(call)),
  ];
  const head = foldChunk([MARKS[result?.outcome ?? 'running'], ...title], fold, preview?.hint ?? resultHint(result));
  if (fold.isOpen) return [head, ...indented(details.flatMap(detailChunks)), ...(whole ?? resultChunks(result))];
  // Until there is a result the band may be showing the same, and it needs the room.
  if (!preview || !result) return [head];
  return [head, previewChunk(indented(preview.chunks), PREVIEW_ROWS, fold.toggle)];
}

/** The subject is only the start of a long command, on one line. */
function wholeSubject({ subject, details: [first] }: ToolCall): string {
  return first && first.kind !== 'diff' && oneLine(first.text) === subject ? first.text : subject;
}

export const resultLook = ({ outcome }: ToolResult): PlainOptions => ({
  style: outcome === 'failed' ? { color: 'red' } : undefined,
  first: RESULT_BAR,
  rest: RESULT_BAR,
});

const resultChunks = (result: ToolResult | undefined): Chunk[] =>
  result?.text ? plainChunks(result.text.trimEnd(), resultLook(result)) : [];

function resultHint(result: ToolResult | undefined): Span[] {
  const hint = result && summarize(result);
  return hint ? [decoration(` · ${hint}`, result.outcome === 'failed' ? { color: 'red' } : DIM)] : [];
}

function summarize({ outcome, text, fullLength }: ToolResult): string {
  if (outcome === 'stopped') return 'stopped';
  if (outcome === 'failed') return oneLine(text.slice(0, CHUNK_LENGTH).trim().replace(/\n+/g, ' · '));
  if (fullLength !== undefined) return `${formatCount(fullLength)} characters`;
  const lines = text.trim().split('\n').length;
  return lines > 1 ? plural(lines, 'line') : oneLine(text);
}

/** What a call shows without being opened: a few words on its line, and rows under it. */
export interface ToolPreview {
  readonly hint: readonly Span[];
  readonly chunks: readonly Chunk[];
}

export const PREVIEW_ROWS = 20;
const CONTEXT_LINES = 2;

/** For the calls that a person wants to have seen: an edit, a new file, a plan, and the user's own answers. */
function toolPreview({ name, details }: ToolCall, structured: StructuredResult | undefined): ToolPreview | undefined {
  if (structured?.kind === 'patch') return patchPreview(structured.hunks);
  if (structured)
    return { hint: [], chunks: Object.entries(structured.answers).flatMap((pair) => exchangeChunks(...pair)) };
  const changes = details.flatMap((detail) => (detail.kind === 'diff' ? changesOf(detail) : []));
  if (changes.length > 0) return editPreview(changes);
  const written = details.find(({ kind }) => kind === 'markdown' || (kind === 'code' && name === 'Write'));
  if (!written || written.kind === 'diff') return undefined;
  const lines = plural(written.text.trimEnd().split('\n').length, 'line');
  return { hint: [decoration(` · ${lines}`, DIM)], chunks: detailChunks(written) };
}

function patchPreview(hunks: readonly Hunk[]): ToolPreview {
  const count = (mark: string): number => hunks.flatMap(({ lines }) => lines).filter((line) => line[0] === mark).length;
  return { hint: editHint(count('+'), count('-')), chunks: hunkChunks(hunks) };
}

function editPreview(changes: readonly Change[]): ToolPreview {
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
