// Markdown sections: pieces that can be lexed alone, found only by how lines start. That is far quicker than
// lexing, so a huge reply costs what is on the screen, and a streaming one costs its last section.
import { CHUNK_LENGTH, cutPoint } from '../chunk.ts';

interface Fence {
  readonly marker: string;
  readonly info: string;
}

/** Where a section starts, and what it inherits from the one before. */
export interface SectionStart {
  readonly at: number;
  /** A blank row goes above it. */
  readonly gap?: boolean;
  /** It carries on the line above, and this stood between them. */
  readonly joiner?: string;
  /** It carries on a code block. */
  readonly fence?: Fence;
  /** It carries on a table, or code inside a list, and needs their opening lines to be read as such. */
  readonly opening?: string;
}

export interface Section {
  readonly start: SectionStart;
  readonly text: string;
  /** Set for code, which is then the whole of `text`. */
  readonly fence?: Fence;
  /** The text ends here, and its last line may yet grow. */
  readonly open?: boolean;
}

interface ReadResult {
  readonly section: Section;
  readonly next?: SectionStart;
}

interface Line {
  readonly at: number;
  readonly text: string;
}

/** A list or a code block that has grown this long ends at its next natural break. */
const SOFT_MAX_LENGTH = 1024;

const FENCE = /^(`{3,}(?=[^`]*$)|~{3,})(.*)/;
const CONTAINER = /^(?:[\s>]|[-*+] |\d+[.)] )*/;
const LIST_ITEM = /^(?:[-*+]|\d+[.)]) /;
const TABLE_HEAD = /^.*\|.*\n[ |:]*-[-| :]*\n/m;

export function sectionsFrom(text: string, first: SectionStart): Section[] {
  const sections: Section[] = [];
  for (let start: SectionStart | undefined = first; start && start.at < text.length; ) {
    const { section, next }: ReadResult = readSection(text, start);
    // A long run of blank lines is kept, or it would be scanned again at every delta.
    if (section.fence || section.text.trim() || section.text.length > SOFT_MAX_LENGTH) sections.push(section);
    start = next;
  }
  return sections;
}

function readSection(text: string, start: SectionStart): ReadResult {
  if (start.fence) return readCode(text, start, start.at, start.fence);
  const [line] = linesFrom(text, start.at);
  const fence = line && start.joiner === undefined && !start.opening && fenceOf(line.text);
  return fence ? readCode(text, start, start.at + line.text.length + 1, fence) : readProse(text, start);
}

function readCode(text: string, start: SectionStart, from: number, fence: Fence): ReadResult {
  const upTo = (end: number): Section => ({ start, fence, text: text.slice(from, Math.max(from, end)) });
  let afterBlank = false;
  for (const line of linesFrom(text, from)) {
    if (closes(fence, line.text.replace(/^ {1,3}/, '')))
      return { section: upTo(line.at - 1), next: { at: line.at + line.text.length + 1, gap: true } };
    // Colouring starts afresh in each section, and a new top-level statement is where that shows least.
    if (afterBlank && line.at - from > SOFT_MAX_LENGTH && /^\w/.test(line.text))
      return { section: upTo(line.at - 1), next: { at: line.at, fence } };
    afterBlank = line.text === '';
  }
  if (text.length - from > CHUNK_LENGTH) {
    const { end, next } = forceCut(text, from);
    return { section: upTo(end), next: { ...next, fence } };
  }
  // A closing fence that has only partly arrived would flash up as code.
  return { section: { start, fence, text: text.slice(from).replace(/\n[`~]*$/, ''), open: true } };
}

function readProse(text: string, start: SectionStart): ReadResult {
  const upTo = (end: number): Section => ({ start, text: (start.opening ?? '') + text.slice(start.at, end) });
  let inner = start.opening ? fenceOf(start.opening.trim()) : undefined;
  let afterBlank = false;
  for (const line of linesFrom(text, start.at)) {
    if (!inner && line.at > start.at && /^\S/.test(line.text)) {
      const gap = afterBlank || FENCE.test(line.text);
      const isLateItem = line.at - start.at > SOFT_MAX_LENGTH && LIST_ITEM.test(line.text);
      if (gap || isLateItem) return { section: upTo(line.at), next: { at: line.at, gap } };
    }
    const content = line.text.replace(CONTAINER, '');
    if (!inner) inner = fenceOf(content);
    else if (closes(inner, content)) inner = undefined;
    afterBlank = line.text.trim() === '';
  }
  if (text.length - start.at <= CHUNK_LENGTH) return { section: upTo(text.length) };
  const { end, next } = forceCut(text, start.at);
  const section = upTo(end);
  const tableHead = next.joiner === undefined ? TABLE_HEAD.exec(section.text)?.[0] : undefined;
  const opening = inner ? `${inner.marker}${inner.info}\n` : tableHead;
  return { section, next: { ...next, opening: opening && opening.length < SOFT_MAX_LENGTH ? opening : undefined } };
}

function forceCut(text: string, from: number): { end: number; next: SectionStart } {
  const { at, separator } = cutPoint(text, from);
  return { end: at, next: { at: at + separator.length, joiner: separator === '\n' ? undefined : separator } };
}

/** The whole lines within one chunk's length. */
function* linesFrom(text: string, from: number): Generator<Line> {
  const window = text.slice(from, from + CHUNK_LENGTH);
  const reachesEnd = from + window.length >= text.length;
  for (let at = 0; at < window.length; ) {
    const newline = window.indexOf('\n', at);
    if (newline === -1 && !reachesEnd) return;
    const end = newline === -1 ? window.length : newline;
    yield { at: from + at, text: window.slice(at, end) };
    at = end + 1;
  }
}

function fenceOf(line: string): Fence | undefined {
  const [, marker, info = ''] = FENCE.exec(line) ?? [];
  return marker ? { marker, info: info.trim() } : undefined;
}

const closes = ({ marker }: Fence, line: string): boolean => line.startsWith(marker) && /^(.)\1*\s*$/.test(line);
