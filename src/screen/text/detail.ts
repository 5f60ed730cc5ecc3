import type { Detail } from '../../question/question.ts';
import type { Row } from '../rows.ts';
import { allRows, type Chunk, remember } from './chunk.ts';
import { changeChunks, changesOf, hunkChunks } from './diff.ts';
import { tracedChunks } from './markdown.ts';
import { plainChunks } from './plain.ts';
import { DIM, decoration } from './spans.ts';

/** `detailRows` lays out everything at once, so past this length it spends no time on colours or Markdown. */
const RICH_LENGTH = 64 * 1024;

/** In a command, a line end means something that a wrap does not. */
const WRAPPED_CODE = [decoration('↪ ', DIM)];

const layouts = new WeakMap<Detail, Chunk['rows']>();

/** The whole of a detail with nothing hidden, since it is what a user approves. */
export function detailRows(detail: Detail, width: number): readonly Row[] {
  let layout = layouts.get(detail);
  if (!layout) {
    const isHuge = detail.kind !== 'diff' && detail.text.length > RICH_LENGTH;
    const chunks = detailChunks(isHuge ? { kind: 'code', text: detail.text } : detail);
    layout = remember((room) => allRows(chunks, room));
    layouts.set(detail, layout);
  }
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
