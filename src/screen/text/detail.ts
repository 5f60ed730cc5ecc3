// A question's or a tool call's detail as rows: text, Markdown, code or a diff.
import type { Detail } from '../../question/question.ts';
import type { Row } from '../rows.ts';
import { allRows, type Chunk, cacheRows } from './chunk.ts';
import { changeChunks, changesOf, hunkChunks } from './diff.ts';
import { tracedChunks } from './markdown.ts';
import { plainChunks } from './plain.ts';
import { DIM, decoration } from './spans.ts';

/** The longest text that gets colours and Markdown, since `detailRows` lays out everything at once. */
const MAX_STYLED_LENGTH = 64 * 1024;

/** Marks a wrapped row. In a command, a line end means something that a wrap does not. */
const WRAPPED_CODE = [decoration('↪ ', DIM)];

const layouts = new WeakMap<Detail, Chunk['rows']>();

/** The whole of a detail with nothing hidden, since it is what a user approves. */
export function detailRows(detail: Detail, width: number): readonly Row[] {
  const layout = layouts.getOrInsertComputed(detail, () => {
    const isHuge = detail.kind !== 'diff' && detail.text.length > MAX_STYLED_LENGTH;
    const chunks = detailChunks(isHuge ? { kind: 'code', text: detail.text } : detail);
    return cacheRows((room) => allRows(chunks, room));
  });
  return layout(width);
}

export function detailChunks(detail: Detail): readonly Chunk[] {
  switch (detail.kind) {
    case 'text':
      return plainChunks(detail.text);
    case 'markdown':
      return tracedChunks(detail.text);
    case 'code':
      return plainChunks(detail.text, { language: detail.language, wrapped: WRAPPED_CODE });
    case 'diff':
      return [
        ...plainChunks(detail.path, { style: { bold: true } }),
        ...(detail.hunks ? hunkChunks(detail.hunks) : changeChunks(changesOf(detail))),
      ];
  }
}
