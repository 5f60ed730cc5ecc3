// The escape codes that style text: SGR, and OSC 8 for hyperlinks.
import type { Color } from './rows.ts';

/** The parameters of Select Graphic Rendition, the escape sequence that styles text. */
export const COLOR_CODES: Readonly<Record<Color, number>> = {
  red: 31,
  green: 32,
  yellow: 33,
  blue: 34,
  magenta: 35,
  cyan: 36,
  gray: 90,
};

export const DEFAULT_COLOR_CODE = 39;

export const ATTRIBUTES = [
  { name: 'bold', on: 1, off: 22 },
  { name: 'dim', on: 2, off: 22 },
  { name: 'italic', on: 3, off: 23 },
  { name: 'underline', on: 4, off: 24 },
  { name: 'inverse', on: 7, off: 27 },
  { name: 'strike', on: 9, off: 29 },
] as const;

const LINK_PROTOCOLS = new Set(['http:', 'https:', 'file:', 'mailto:']);
const MAX_LINK_LENGTH = 2000;

/** Starts a hyperlink, or ends one when given no address. */
export const linkSequence = (url = ''): string => `\x1b]8;;${url}\x1b\\`;

/** An address in the form that is safe to hand a terminal, or nothing for one that a click should not open. */
export function safeLink(address: string | undefined): string | undefined {
  const url = address === undefined || address.length > MAX_LINK_LENGTH ? null : URL.parse(address);
  if (!url || !LINK_PROTOCOLS.has(url.protocol)) return undefined;
  return url.href.replace(/[^!-~]/g, encodeURIComponent);
}
