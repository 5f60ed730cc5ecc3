import { BLANK_ROW, type Row } from '../rows.ts';
import { allRows, type Chunk, chunk, joined, remember } from './chunk.ts';
import { blockRows } from './markdown/blocks.ts';
import { codeLabel, codeRows, openCodeRows } from './markdown/code.ts';
import { lex } from './markdown/lex.ts';
import { type Section, sectionsFrom } from './markdown/sections.ts';
import { Recent } from './recent.ts';
import { wrapText } from './wrap.ts';

/** A section ends by the look of the next one's first line, so both are in doubt while that line is arriving. */
const UNSETTLED_SECTIONS = 2;

/** Lists and quotes nested deeper than this are shown as written, which also keeps the lexer's recursion shallow. */
const TOO_DEEP = /^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){16}/m;

const documents = new Recent<string, Chunk['rows']>(32);

export function markdownRows(text: string, width: number): readonly Row[] {
  const layOut = (): Chunk['rows'] => {
    const chunks = markdownChunks(text);
    return remember((room) => allRows(chunks, room));
  };
  return documents.get(text, layOut)(width);
}

export const markdownChunks = (text: string): readonly Chunk[] => new GrowingMarkdown().read(text);

/** Markdown that arrives bit by bit. What is finished keeps its chunks, and so is not lexed or laid out again. */
export class GrowingMarkdown {
  private text = '';
  private sections: Section[] = [];
  private chunks: Chunk[] = [];

  /** The chunks for the text so far. The array is good until the next call. */
  read(text: string): readonly Chunk[] {
    if (text === this.text) return this.chunks;
    const hasGrown = text.slice(0, this.text.length) === this.text;
    const settled = hasGrown ? Math.max(0, this.sections.length - UNSETTLED_SECTIONS) : 0;
    const [sections, chunks] = [this.sections.splice(settled), this.chunks.splice(settled)];
    const start = (settled > 0 && sections[0]?.start) || { at: 0 };
    for (const [index, found] of sectionsFrom(text, start).entries()) {
      // A slice would keep the whole of each earlier version of a growing text alive.
      const section = this.text ? structuredClone(found) : found;
      const kept = hasGrown && isSame(section, sections[index]) ? chunks[index] : undefined;
      this.chunks.push(kept ?? sectionChunk(section, this.chunks.length === 0));
      this.sections.push(section);
    }
    this.text = text;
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
