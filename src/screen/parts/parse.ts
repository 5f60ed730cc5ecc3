// The ANSI parser: styled text back into spans.
import type { Color, Span, Style } from '../rows.ts';
import { ATTRIBUTES, COLOR_CODES, DEFAULT_COLOR_CODE } from '../sgr.ts';

const TOKEN =
  /\x1b\[([\d;]*)m|\x1b\]8;[^;]*;([^\x07\x1b]*)(?:\x07|\x1b\\)|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|([^\x1b]+)/g;
const EXTENDED_COLOR = /^[34]8;/;
const COLORS = new Map(Object.entries(COLOR_CODES).map(([color, code]) => [code, color as Color]));

/** Turns a line of Ink's output back into spans. What a `Style` cannot say is dropped. */
export function parseLine(line: string): Span[] {
  const spans: Span[] = [];
  let style: Style = {};
  for (const [, codes, link, text] of line.matchAll(TOKEN)) {
    if (text !== undefined) spans.push(Object.keys(style).length > 0 ? { text, style } : { text });
    else if (link !== undefined) style = link ? { ...style, link } : without(style, ['link']);
    else if (codes !== undefined && !EXTENDED_COLOR.test(codes))
      style = codes.split(';').map(Number).reduce(apply, style);
  }
  return spans;
}

function apply(style: Style, code: number): Style {
  if (code === 0) return style.link ? { link: style.link } : {};
  if (code === DEFAULT_COLOR_CODE) return without(style, ['color']);
  const color = COLORS.get(code);
  if (color) return { ...style, color };
  const started = ATTRIBUTES.find(({ on }) => on === code);
  if (started) return { ...style, [started.name]: true };
  return without(
    style,
    ATTRIBUTES.filter(({ off }) => off === code).map(({ name }) => name),
  );
}

const without = (style: Style, names: readonly string[]): Style =>
  Object.fromEntries(Object.entries(style).filter(([name]) => !names.includes(name)));
