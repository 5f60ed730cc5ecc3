import type { Span } from '../../../../../screen/rows.ts';
import { CHUNK_LENGTH, type Chunk } from '../../../../../screen/text/chunk.ts';
import { detailChunks } from '../../../../../screen/text/detail.ts';
import { type Look, plainChunks } from '../../../../../screen/text/plain.ts';
import { DIM, decoration } from '../../../../../screen/text/spans.ts';
import type { ToolCall, ToolItem, ToolResult } from '../../../../../session/items.ts';
import { formatCount, oneLine, plural } from '../../../../../text/format.ts';
import { type Fold, flatSpans, foldChunk, indented, previewChunk } from './pieces.ts';
import { PREVIEW_ROWS, workOf } from './tool-work.ts';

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
  const work = !result || result.outcome === 'done' ? workOf(call, structured) : undefined;
  const title = [
    { text: call.name, style: { bold: true } },
    { text: call.subject && ' ' },
    ...flatSpans(wholeSubject(call)),
  ];
  const head = foldChunk([MARKS[result?.outcome ?? 'running'], ...title], fold, work?.hint ?? resultHint(result));
  if (fold.isOpen) return [head, ...indented(details.flatMap(detailChunks)), ...(whole ?? resultChunks(result))];
  // Until there is a result the band may be showing the same, and it needs the room.
  if (!work || !result) return [head];
  return [head, previewChunk(indented(work.chunks), PREVIEW_ROWS, fold.toggle)];
}

/** The subject is only the start of a long command, on one line. */
function wholeSubject({ subject, details: [first] }: ToolCall): string {
  return first && first.kind !== 'diff' && oneLine(first.text) === subject ? first.text : subject;
}

export const resultLook = ({ outcome }: ToolResult): Look => ({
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
