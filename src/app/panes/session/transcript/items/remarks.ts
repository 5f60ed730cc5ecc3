import type { Span, Style } from '../../../../../screen/rows.ts';
import type { Chunk } from '../../../../../screen/text/chunk.ts';
import { plainChunks } from '../../../../../screen/text/plain.ts';
import { DIM, decoration } from '../../../../../screen/text/spans.ts';
import type { NoticeItem, Tone } from '../../../../../session/items.ts';
import { type Fold, foldChunk, INDENT, markedChunks } from './pieces.ts';

const THOUGHT: Style = { dim: true, italic: true };

const NOTICE_MARKS: Readonly<Record<Tone, Span>> = {
  info: decoration('· ', DIM),
  warning: decoration('! ', { color: 'yellow' }),
  error: decoration('✕ ', { color: 'red' }),
};

/** Yellow is for marks alone: on a light theme it is too faint to read words in. */
export const noticeChunks = ({ tone, text }: NoticeItem): Chunk[] =>
  markedChunks(NOTICE_MARKS[tone], text.trimEnd(), {
    style: tone === 'warning' ? undefined : NOTICE_MARKS[tone].style,
  });

export const thinkingChunks = (text: string, fold: Fold): Chunk[] => [
  foldChunk([decoration('∴ Thinking', THOUGHT)], fold),
  ...(fold.isOpen ? plainChunks(text.trim(), { style: THOUGHT, first: INDENT, rest: INDENT }) : []),
];
