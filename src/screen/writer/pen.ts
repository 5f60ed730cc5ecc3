import type { Style } from '../rows.ts';
import { ATTRIBUTES, COLOR_CODES, DEFAULT_COLOR_CODE, linkSequence, safeLink } from '../sgr.ts';

/** A style in the terminal's terms. */
export interface Pen {
  readonly color: number;
  readonly attributes: readonly (typeof ATTRIBUTES)[number][];
  readonly link: string | undefined;
  /** Whether a space in this pen differs from an erased cell. */
  readonly marksSpaces: boolean;
}

export const PLAIN: Pen = { color: DEFAULT_COLOR_CODE, attributes: [], link: undefined, marksSpaces: false };

export function toPen(style: Style, hasColor: boolean): Pen {
  // Without colour, grey text must still recede.
  const shown = hasColor ? style : { ...style, color: undefined, dim: style.dim || style.color === 'gray' };
  const link = safeLink(shown.link);
  return {
    color: shown.color ? COLOR_CODES[shown.color] : DEFAULT_COLOR_CODE,
    attributes: ATTRIBUTES.filter(({ name }) => shown[name]),
    link,
    marksSpaces: Boolean(shown.underline || shown.inverse || shown.strike || link),
  };
}

/** The same for pens that look the same. */
export const penKey = (pen: Pen): string => changePen(PLAIN, pen);

/** The shorter of two ways from one pen to another: by their difference, or from a reset. */
export function changePen(from: Pen, to: Pen): string {
  const link = from.link === to.link ? '' : linkSequence(to.link);
  const difference = codesBetween(from, to).join(';');
  if (difference === '') return link;
  const afresh = ['', ...codesBetween(PLAIN, to)].join(';');
  return `${link}\x1b[${afresh.length < difference.length ? afresh : difference}m`;
}

function codesBetween(from: Pen, to: Pen): number[] {
  const ended = new Set(from.attributes.filter((held) => !to.attributes.includes(held)).map(({ off }) => off));
  // Bold and dim end with one code, so the one that stays has to start again.
  const started = to.attributes.filter((wanted) => !from.attributes.includes(wanted) || ended.has(wanted.off));
  return [...ended, ...started.map(({ on }) => on), ...(from.color === to.color ? [] : [to.color])];
}
