// Draws messages, notices and thinking.
import type { Span, Style } from '../../../../../screen/rows.ts';
import { type Chunk, chunk } from '../../../../../screen/text/chunk.ts';
import { detailRows } from '../../../../../screen/text/detail.ts';
import { plainChunks } from '../../../../../screen/text/plain.ts';
import { DIM, decoration, spansText } from '../../../../../screen/text/spans.ts';
import { wrapSpans } from '../../../../../screen/text/wrap.ts';
import type { MessageItem, NoticeItem, Tone } from '../../../../../session/items.ts';
import type { Message, Origin } from '../../../../../session/message.ts';
import type { Session } from '../../../../model/session.ts';
import type { Dialogs, Feedback } from '../../../../ui.ts';
import {
  actionChunk,
  type Fold,
  flatSpans,
  foldChunk,
  INDENT,
  indented,
  lineChunk,
  markedChunks,
  previewChunk,
  tailChunk,
} from './chunks.ts';

const PROMPT = decoration('❯ ', { color: 'cyan' });
const BOLD = { style: { bold: true } };
/** A pasted log or a command's output is cut to this until it is opened. */
const PREVIEW_ROWS = 20;

export function messageItemChunks(
  ui: Pick<Feedback, 'attempt'> & Pick<Dialogs, 'read'>,
  session: Session,
  item: MessageItem,
  fold: Fold,
): Chunk[] {
  const { message, note, delivery, answers } = item;
  const resend = (): void => ui.attempt(session.call('resend', { id: item.id }));
  const noteDetail = { kind: 'text', text: note?.text ?? '' } as const;
  const readNote = (): void => ui.read(note?.label ?? '', (width) => detailRows(noteDetail, width));
  return [
    ...(answers ? questionChunks(answers.question) : []),
    ...(answers?.label ? [answerChunk(message.text, answers.label)] : messageChunks(message, fold)),
    ...(note ? [actionChunk({ text: '+ ', style: DIM }, note.label, readNote)] : []),
    ...(delivery === 'unsent'
      ? [actionChunk({ text: '! Not sent · ', style: { color: 'red' } }, 'send again', resend)]
      : []),
  ];
}

export const messageChunks = (message: Message, fold: Fold): Chunk[] => [
  ...bodyChunks(message, fold),
  ...(message.images ?? []).map((name) => lineChunk([{ text: `[image: ${name}]`, style: DIM }])),
];

function bodyChunks({ origin, text }: Message, fold: Fold): Chunk[] {
  switch (origin.kind) {
    case 'shell':
      return shellChunks(origin, fold);
    case 'gate':
      return [...questionChunks(origin.question), answerChunk(text, origin.label)];
    case 'request':
      return openableChunks(origin.label, text, fold);
    case 'thread':
      return [
        ...markedChunks(decoration('◆ ', { color: 'magenta' }), `From the thread ${origin.name}`, { style: DIM }),
        ...capped(markedChunks(PROMPT, origin.body, BOLD), fold),
      ];
    case 'report':
      return openableChunks('Report from the sub-threads', text, fold);
    case 'user':
      return capped(markedChunks(PROMPT, text, BOLD), fold);
  }
}

const questionChunks = (question: string): Chunk[] => markedChunks(decoration('? ', DIM), question, { style: DIM });

/** A question of Claude's own and its answer, drawn as a gate's are. */
export const exchangeChunks = (question: string, answer: string): Chunk[] => [
  ...questionChunks(question),
  answerChunk(answer, answer),
];

function answerChunk(word: string, label: string): Chunk {
  const spans = [
    { text: word, ...BOLD },
    { text: label === word ? '' : ` — ${label}`, style: DIM },
  ];
  return chunk(spansText(spans), (width) => wrapSpans(spans, width, { first: [PROMPT], rest: INDENT }));
}

/** A label for Mullion's own words, which opens to what Claude was sent. */
function openableChunks(label: string, text: string, fold: Fold): Chunk[] {
  if (label === text) return markedChunks(PROMPT, text, BOLD);
  const head = foldChunk([PROMPT, ...flatSpans(label, BOLD.style)], fold);
  return fold.isOpen ? [head, ...indented(plainChunks(text, { style: DIM }))] : [head];
}

function shellChunks({ command, output, exitCode }: Extract<Origin, { kind: 'shell' }>, fold: Fold): Chunk[] {
  const ending = exitCode === null ? '✕ Stopped' : `✕ Exit code ${exitCode}`;
  return [
    ...markedChunks(decoration('! ', { color: 'magenta', bold: true }), command, BOLD),
    ...(output.trim() ? outputChunks(indented(plainChunks(output.trimEnd())), fold) : []),
    ...(exitCode === 0 ? [] : [lineChunk([{ text: ending, style: { color: 'red' } }])]),
  ];
}

/** How a command ended says more than how it began. */
const outputChunks = (chunks: Chunk[], { isOpen, toggle }: Fold): Chunk[] =>
  isOpen ? chunks : [tailChunk(chunks, PREVIEW_ROWS, toggle)];

const capped = (chunks: Chunk[], { isOpen, toggle }: Fold): Chunk[] =>
  isOpen ? chunks : [previewChunk(chunks, PREVIEW_ROWS, toggle)];

export function queuedChunks(message: Message, fold: Fold, takeBack: () => void): Chunk[] {
  return [...messageChunks(message, fold), actionChunk({ text: 'Queued · ', style: DIM }, 'take back', takeBack)];
}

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
