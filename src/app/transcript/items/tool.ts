import type { Span } from '../../../screen/rows.ts';
import { CHUNK_LENGTH, type Chunk } from '../../../screen/text/chunk.ts';
import { detailChunks } from '../../../screen/text/detail.ts';
import { type Change, changeChunks, changesOf } from '../../../screen/text/diff.ts';
import { plainChunks } from '../../../screen/text/plain.ts';
import { DIM, decoration } from '../../../screen/text/spans.ts';
import type { ToolItem, ToolResult } from '../../../session/items.ts';
import { formatCount, oneLine, plural } from '../../../text/format.ts';
import { type Fold, foldChunk, indented, previewChunk } from './pieces.ts';

const MARKS: Readonly<Record<ToolResult['outcome'] | 'running', Span>> = {
  running: decoration('◐ ', { color: 'yellow' }),
  done: decoration('● ', { color: 'green' }),
  failed: decoration('✕ ', { color: 'red' }),
  stopped: decoration('■ ', DIM),
};
const RESULT_BAR = [decoration('  │ ', DIM)];
const PREVIEW_ROWS = 12;
const CONTEXT_LINES = 2;

/** A call in one line, which opens to all of its input and its result. */
export function toolChunks({ call, result }: ToolItem, fold: Fold): Chunk[] {
  const changes = call.details.flatMap((detail) => (detail.kind === 'diff' ? changesOf(detail) : []));
  const showsEdit = changes.length > 0 && (!result || result.outcome === 'done');
  const title = [{ text: call.name, style: { bold: true } }, { text: call.subject && ` ${oneLine(call.subject)}` }];
  const hint = showsEdit ? editHint(changes) : resultHint(result);
  const head = foldChunk([MARKS[result?.outcome ?? 'running'], ...title], fold, hint);
  if (fold.isOpen) return [head, ...indented(call.details.flatMap(detailChunks)), ...resultChunks(result)];
  // Until there is a result the band may be showing the same diff, and it needs the room.
  if (!showsEdit || !result) return [head];
  return [head, previewChunk(indented(changeChunks(abridge(changes))), PREVIEW_ROWS, fold.toggle)];
}

function resultChunks(result: ToolResult | undefined): Chunk[] {
  if (!result?.text) return [];
  const style = result.outcome === 'failed' ? ({ color: 'red' } as const) : undefined;
  return plainChunks(result.text.trimEnd(), { style, first: RESULT_BAR, rest: RESULT_BAR });
}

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

function editHint(changes: readonly Change[]): Span[] {
  const count = (kind: Change['kind']): number =>
    changes.reduce((sum, change) => sum + (change.kind === kind ? change.lines.length : 0), 0);
  return [
    decoration(' · ', DIM),
    decoration(`+${count('added')}`, { color: 'green' }),
    decoration(` -${count('removed')}`, { color: 'red' }),
  ];
}

/** Keeps only the unchanged lines that stand next to a change, and no more of anything than a preview can show. */
const abridge = (changes: readonly Change[]): Change[] =>
  changes.slice(0, PREVIEW_ROWS + 2).map(({ kind, lines }, index) => {
    if (kind !== 'kept') return { kind, lines: lines.slice(0, PREVIEW_ROWS + 2) };
    const [above, below] = [lines.slice(0, CONTEXT_LINES), lines.slice(-CONTEXT_LINES)];
    if (index === 0) return { kind, lines: below };
    if (index === changes.length - 1) return { kind, lines: above };
    return { kind, lines: lines.length > 2 * CONTEXT_LINES + 1 ? [...above, '⋮', ...below] : lines };
  });
