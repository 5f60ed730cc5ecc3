export type Operator = 'd' | 'c' | 'y' | '>' | '<' | 'g~' | 'gu' | 'gU';

export interface Command {
  readonly count?: number;
  readonly operator?: Operator;
  /** A motion, a text object or an action, with the character that it takes: `w`, `i(`, `fx`, `p`. */
  readonly keys: string;
}

const COMMAND = /^([1-9]\d*)?(?:(g[~uU]|[dcy<>])([1-9]\d*)?)?(.*)$/s;
const LARGEST_COUNT = 9999;

// biome-ignore format: a table
const SHORTHANDS: Readonly<Record<string, string>> = { x: 'dl', X: 'dh', D: 'd$', C: 'c$', s: 'cl', S: 'cc', Y: 'yy' };
const VISUAL_SHORTHANDS: Readonly<Record<string, string>> = { x: 'd', s: 'c', '~': 'g~', u: 'gu', U: 'gU' };

/** What the keys typed so far ask for, or nothing while more must follow. On a selection an operator needs no more. */
export function parseCommand(typed: string, isVisual: boolean): Command | undefined {
  const [, before = '', written, after = '', keys = ''] = COMMAND.exec(typed) ?? [];
  const operator = written as Operator | undefined;
  const longhand = operator ? undefined : (isVisual ? VISUAL_SHORTHANDS : SHORTHANDS)[keys];
  if (longhand) return parseCommand(before + longhand, isVisual);
  const takesMore = operator || isVisual ? /^[fFtTgia]?$/ : /^[fFtTgr]?$/;
  if (takesMore.test(keys) && !(isVisual && operator)) return undefined;
  const count = before || after ? Math.min(Number(before || 1) * Number(after || 1), LARGEST_COUNT) : undefined;
  // A doubled operator takes whole lines, as it does with the motion `_`.
  return { count, operator, keys: keys === operator?.at(-1) ? '_' : keys };
}
