import type { BandLine } from '../../../../components/band.tsx';
import type { Step } from '../../../../question/question.ts';
import type { Row } from '../../../../screen/rows.ts';
import { detailRows } from '../../../../screen/text/detail.ts';
import { wrapText } from '../../../../screen/text/wrap.ts';
import { plural } from '../../../../text/format.ts';
import { pagerLine } from './pager.ts';

/** All that a step gives the user to read. */
export interface Reading {
  readonly statement: readonly Row[];
  readonly title: readonly Row[];
  readonly details: readonly Row[];
}

export interface ReadingPage {
  readonly lines: readonly BandLine[];
  /** The first line shown, how many are shown, and the last `top` that fills the page. */
  readonly top: number;
  readonly size: number;
  readonly lastTop: number;
}

/** One line of text, and the line that says that more follows. */
export const LEAST_PAGED = 2;
const INDENT = { text: '  ' };

/** A file to be written can have many thousands of lines, and the cursor must move no slower for that. */
const readings = new WeakMap<Step, { readonly width: number; readonly reading: Reading }>();

export function readingOf(step: Step, width: number): Reading {
  const known = readings.get(step);
  if (known?.width === width) return known.reading;
  const details = (step.details ?? []).flatMap((detail) => detailRows(detail, width - INDENT.text.length));
  const reading = {
    statement: step.statement ? wrapText(step.statement, width) : [],
    title: wrapText(step.title, width, { bold: true }),
    details: details.map(({ spans }) => ({ spans: [INDENT, ...spans] })),
  };
  readings.set(step, { width, reading });
  return reading;
}

export const readingHeight = ({ statement, title, details }: Reading): number =>
  statement.length + title.length + details.length;

/** As much as fits from the line `wanted` on. The title stays in place while the rest scrolls, if there is room. */
export function readingPage(reading: Reading, wanted: number, height: number, width: number): ReadingPage {
  const { statement, title, details } = reading;
  const whole = [...statement, ...title, ...details];
  if (whole.length <= height) return { lines: whole, top: 0, size: whole.length, lastTop: 0 };
  if (height < title.length + LEAST_PAGED) return scroll(whole, wanted, height, width);
  const page = scroll([...statement, ...details], wanted, height - title.length, width);
  return { ...page, lines: details.length > 0 ? [...title, ...page.lines] : [...page.lines, ...title] };
}

function scroll(lines: readonly BandLine[], wanted: number, height: number, width: number): ReadingPage {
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
