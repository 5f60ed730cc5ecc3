// Paging, for a question whose text or menu is taller than its room.
import type { BandLine } from '../../components/band.tsx';
import type { Step } from '../../question/question.ts';
import { textWidth } from '../../screen/measure.ts';
import type { Row } from '../../screen/rows.ts';
import { BLANK_ROW } from '../../screen/rows.ts';
import { detailRows } from '../../screen/text/detail.ts';
import { DIM } from '../../screen/text/spans.ts';
import { wrapText } from '../../screen/text/wrap.ts';
import { plural } from '../../text/format.ts';

/** All that a step gives the user to read. */
export interface StepText {
  readonly statement: readonly Row[];
  readonly title: readonly Row[];
  readonly details: readonly Row[];
}

export interface TextPage {
  readonly lines: readonly BandLine[];
  /** The first line shown, how many are shown, and the last `top` that fills the page. */
  readonly top: number;
  readonly size: number;
  readonly lastTop: number;
}

/** One line of text, and the line that says that more follows. */
export const MIN_PAGED = 2;
const INDENT = { text: '  ' };

/** A cache of wrapped text. A file to be written can have many thousands of lines, and the cursor must move no slower for that. */
const cache = new WeakMap<Step, { readonly width: number; readonly prose: StepText }>();

export function stepText(step: Step, width: number): StepText {
  const known = cache.get(step);
  if (known?.width === width) return known.prose;
  const details = (step.details ?? []).flatMap((detail) => detailRows(detail, width - INDENT.text.length));
  const prose = {
    statement: step.statement ? wrapText(step.statement, width) : [],
    title: wrapText(step.title, width, { bold: true }),
    details: details.map(({ spans }) => ({ spans: [INDENT, ...spans] })),
  };
  cache.set(step, { width, prose });
  return prose;
}

export const textHeight = ({ statement, title, details }: StepText): number =>
  statement.length + title.length + details.length;

/** As much as fits from the line `wanted` on. The title stays in place while the rest scrolls, if there is room. */
export function textPage(prose: StepText, wanted: number, height: number, width: number): TextPage {
  const { statement, title, details } = prose;
  const whole = [...statement, ...title, ...details];
  if (whole.length <= height) return { lines: whole, top: 0, size: whole.length, lastTop: 0 };
  if (height < title.length + MIN_PAGED) return scroll(whole, wanted, height, width);
  const page = scroll([...statement, ...details], wanted, height - title.length, width);
  return { ...page, lines: details.length > 0 ? [...title, ...page.lines] : [...page.lines, ...title] };
}

function scroll(lines: readonly BandLine[], wanted: number, height: number, width: number): TextPage {
  const size = height - 1;
  const lastTop = lines.length - size;
  const top = Math.max(0, Math.min(wanted, lastTop));
  const below = lastTop - top;
  const more = below > 0 ? `↓ ${plural(below, 'more line')}` : '↓ end';
  const wordings = [
    ['↑ back', more, '· PgUp PgDn'],
    ['↑', below > 0 ? `↓ ${below} more` : more, ''],
  ] as const;
  const pager = pagerLine({ kind: 'scroll', hasPrevious: top > 0, hasNext: below > 0, wordings }, width);
  return { lines: [...lines.slice(top, top + size), pager], top, size, lastTop };
}

/** A page of the menu, named by the row at its top. `spill` counts the pages of a row that is taller than one. */
export interface MenuPosition {
  readonly cursor: number;
  readonly spill: number;
}

export interface MenuPage {
  readonly lines: readonly BandLine[];
  readonly previous?: MenuPosition;
  readonly next?: MenuPosition;
}

interface Page extends MenuPosition {
  readonly lines: BandLine[];
}

type Blocks = readonly (readonly BandLine[])[];

/** The page that holds the cursor. When there are several, each is exactly `height` lines with its pager. */
export function menuPage(blocks: Blocks, start: MenuPosition, height: number, width: number): MenuPage {
  const whole = blocks.flat();
  if (whole.length <= height) return { lines: whole };
  const pages = paginate(blocks, height - 1);
  const index = pages.findLastIndex(
    ({ cursor, spill }) => cursor < start.cursor || (cursor === start.cursor && spill <= start.spill),
  );
  const [previous, next] = [pages[index - 1], pages[index + 1]];
  const wordings = [
    ['↑ previous', '↓ next', `page ${index + 1} of ${pages.length}`],
    ['↑', '↓', `${index + 1}/${pages.length}`],
  ] as const;
  const pager = pagerLine({ kind: 'turn', hasPrevious: !!previous, hasNext: !!next, wordings }, width);
  const lines = Array.from({ length: height - 1 }, (_, line) => pages[index]?.lines[line] ?? BLANK_ROW);
  return { lines: [...lines, pager], previous, next };
}

function paginate(blocks: Blocks, height: number): Page[] {
  const pages: Page[] = [];
  for (const [cursor, block] of blocks.entries()) {
    const open = pages.at(-1);
    if (open?.spill === 0 && open.lines.length + block.length <= height) open.lines.push(...block);
    else
      for (let spill = 0; spill * height < block.length; spill++)
        pages.push({ cursor, spill, lines: block.slice(spill * height, (spill + 1) * height) });
  }
  return pages;
}

export interface Pager {
  readonly kind: 'scroll' | 'turn';
  readonly hasPrevious: boolean;
  readonly hasNext: boolean;
  /** The back button, the forward button and the position, from the fullest wording to the shortest. */
  readonly wordings: readonly (readonly [string, string, string])[];
}

/** The line under something that goes on, with a button for each way. */
function pagerLine({ kind, hasPrevious, hasNext, wordings }: Pager, width: number): BandLine {
  const fitting = wordings.find((words) => textWidth(INDENT.text + words.join(' ')) <= width);
  const [previous = '', next = '', position = ''] = fitting ?? wordings.at(-1) ?? [];
  const between = INDENT.text.length + textWidth(previous);
  const live = { bold: true };
  return {
    spans: [
      { text: `${INDENT.text}${previous} `, style: hasPrevious ? live : DIM },
      { text: next, style: hasNext ? live : DIM },
      { text: ` ${position}`, style: DIM },
    ],
    hits: [
      { from: 0, to: between, action: { kind, by: -1 } },
      { from: between + 1, to: between + 1 + textWidth(next), action: { kind, by: 1 } },
    ],
  };
}
