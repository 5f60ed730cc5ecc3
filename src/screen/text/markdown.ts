// Markdown as chunks and rows, whole or streaming.
import { BLANK_ROW, type Row, rowText } from '../rows.ts';
import { allRows, type Chunk, cacheRows, chunk, joined } from './chunk.ts';
import { LruCache } from './lru-cache.ts';
import { blockRows } from './markdown/blocks.ts';
import { codeLabel, codeRows, openCodeRows } from './markdown/code.ts';
import { lex } from './markdown/lex.ts';
import { type Section, type SectionStart, sectionsFrom } from './markdown/sections.ts';
import { wrapText } from './wrap.ts';

/** How many of the last sections may still change. One ends by the next one's first line, which may be incomplete. */
const OPEN_SECTIONS = 2;

/** Lists and quotes nested deeper than this are shown as written, which also keeps the lexer's recursion shallow. */
const TOO_DEEP = /^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){16}/m;

const NOTHING_OPEN = { sections: [], start: { at: 0 }, text: '' };

const documents = new LruCache<string, Chunk['rows']>(32);

export function markdownRows(text: string, width: number): readonly Row[] {
  const layOut = (): Chunk['rows'] => {
    const chunks = markdownChunks(text);
    return cacheRows((room) => allRows(chunks, room));
  };
  return documents.get(text, layOut)(width);
}

export const markdownChunks = (text: string): readonly Chunk[] => new StreamingMarkdown().read(text);

/** A row of Markdown that stands among other rows, and knows its place in its own text for the sake of a copy. */
export interface TracedRow extends Row {
  readonly trace?: {
    readonly drawn: MarkdownLayout;
    readonly chunk: number;
    readonly row: number;
    /** In characters, before any indent was put in front of it. */
    readonly length: number;
  };
}

export interface MarkdownLayout {
  readonly source: string;
  readonly chunks: readonly Chunk[];
  readonly width: number;
}

export function tracedChunks(source: string): Chunk[] {
  const chunks = markdownChunks(source);
  return chunks.map(({ text, rows }, index) =>
    chunk(text, (width) => {
      const drawn = { source, chunks, width };
      return rows(width).map(
        (row, y): TracedRow => ({ ...row, trace: { drawn, chunk: index, row: y, length: rowText(row).length } }),
      );
    }),
  );
}

/** Markdown that arrives bit by bit. What is finished keeps its chunks, and so is not lexed or laid out again. */
export class StreamingMarkdown {
  /** All the text so far. Only `read` looks into it, since any look at a string that has grown copies all of it. */
  private text = '';
  private chunks: Chunk[] = [];
  /** The sections that may still change, with the text from where they start. */
  private open: { readonly sections: readonly Section[]; readonly start: SectionStart; readonly text: string } =
    NOTHING_OPEN;

  get length(): number {
    return this.text.length;
  }

  /** The chunks for the text so far. The array is good until the next call. */
  read(text: string): readonly Chunk[] {
    if (!text.startsWith(this.text)) [this.text, this.chunks, this.open] = ['', [], NOTHING_OPEN];
    return this.append(text.slice(this.text.length));
  }

  /** Like `read`, at a cost that does not depend on what came before. */
  append(more: string): readonly Chunk[] {
    if (!more) return this.chunks;
    const { open } = this;
    const text = open.text + more;
    const chunks = this.chunks.splice(this.chunks.length - open.sections.length);
    const found = sectionsFrom(text, open.start);
    for (const [index, section] of found.entries()) {
      const kept = isSame(section, open.sections[index]) ? chunks[index] : undefined;
      this.chunks.push(kept ?? sectionChunk(section, this.chunks.length === 0));
    }
    const sections = found.slice(-OPEN_SECTIONS);
    const start = (found.length > sections.length && sections[0]?.start) || open.start;
    this.open = { sections, start: { ...start, at: 0 }, text: text.slice(start.at) };
    this.text += more;
    return this.chunks;
  }
}

const isSame = (section: Section, other: Section | undefined): boolean =>
  section.text === other?.text &&
  section.open === other.open &&
  section.start.gap === other.start.gap &&
  section.fence?.info === other.fence?.info;

const sectionChunk = (section: Section, isFirst: boolean): Chunk =>
  chunk(section.text, (width) => {
    const rows = joined(sectionRows(section, width), section.start.joiner);
    return section.start.gap && !isFirst && rows.length > 0 ? [BLANK_ROW, ...rows] : rows;
  });

function sectionRows({ start, text, fence, open }: Section, width: number): Row[] {
  if (!fence) return TOO_DEEP.test(text) ? wrapText(text.trimEnd(), width) : blockRows(lex(text), width);
  const label = start.fence ? [] : codeLabel(fence.info, width);
  return [...label, ...(open ? openCodeRows : codeRows)(text, fence.info, width)];
}
