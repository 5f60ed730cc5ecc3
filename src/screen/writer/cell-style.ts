// A cell's style, and the shortest SGR sequence from one style to another.
import type { Style } from '../rows.ts';
import { ATTRIBUTES, COLOR_CODES, DEFAULT_COLOR_CODE, linkSequence, safeLink } from '../sgr.ts';

/** A style in the terminal's terms. */
export interface CellStyle {
  readonly color: number;
  readonly attributes: readonly (typeof ATTRIBUTES)[number][];
  readonly link: string | undefined;
  /** Whether a space in this style differs from an erased cell. */
  readonly showsOnSpaces: boolean;
}

export const PLAIN: CellStyle = { color: DEFAULT_COLOR_CODE, attributes: [], link: undefined, showsOnSpaces: false };

export function toCellStyle(style: Style, hasColor: boolean): CellStyle {
  // Without colour, grey text must still recede.
  const shown = hasColor ? style : { ...style, color: undefined, dim: style.dim || style.color === 'gray' };
  const link = safeLink(shown.link);
  return {
    color: shown.color ? COLOR_CODES[shown.color] : DEFAULT_COLOR_CODE,
    attributes: ATTRIBUTES.filter(({ name }) => shown[name]),
    link,
    showsOnSpaces: Boolean(shown.underline || shown.inverse || shown.strike || link),
  };
}

/** A key that is equal for styles that look the same. */
export const styleKey = (style: CellStyle): string => styleChange(PLAIN, style);

/** The shorter of two ways from one style to another: by their difference, or from a reset. */
export function styleChange(from: CellStyle, to: CellStyle): string {
  const link = from.link === to.link ? '' : linkSequence(to.link);
  const difference = codesBetween(from, to).join(';');
  if (difference === '') return link;
  const fromReset = ['', ...codesBetween(PLAIN, to)].join(';');
  return `${link}\x1b[${fromReset.length < difference.length ? fromReset : difference}m`;
}

function codesBetween(from: CellStyle, to: CellStyle): number[] {
  const ended = new Set(from.attributes.filter((held) => !to.attributes.includes(held)).map(({ off }) => off));
  // Bold and dim end with one code, so the one that stays has to start again.
  const started = to.attributes.filter((wanted) => !from.attributes.includes(wanted) || ended.has(wanted.off));
  return [...ended, ...started.map(({ on }) => on), ...(from.color === to.color ? [] : [to.color])];
}
