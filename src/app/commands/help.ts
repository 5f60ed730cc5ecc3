// The help page, made from the keymap.
import { BLANK_ROW, type Row, textRow } from '../../screen/rows.ts';
import { CODE, DIM } from '../../screen/text/spans.ts';
import { wrapSpans, wrapText } from '../../screen/text/wrap.ts';
import type { CommandInfo } from '../keymap.ts';
import { type Keymap, keyLabel } from '../keymap.ts';

const KEYS_WIDTH = 23;

/** Keys that belong to a part of the pane, and so are not commands. */
export const IN_A_PANE = [
  ['Enter', 'Send the message'],
  ['Shift+Enter  ^J', 'Start a new line; so do Alt+Enter, and \\ then Enter'],
  ['Tab', 'From an empty composer, give the keyboard to the question above it'],
  ['/  @  !', 'Complete a command or a file; run a shell command'],
  ['↑', 'Recall a message, or take back a queued one'],
  ['PgUp  PgDn', 'Scroll'],
] as const;

/** Every way to run a command. A row of digits is shown as a range. */
export function keysOf(keymap: Keymap, { keys = [], direct = [], slash = [] }: CommandInfo): string {
  const labels = (names: readonly string[]): string[] =>
    names.length > 3 ? [`${keyLabel(names[0] ?? '')}…9`] : names.map(keyLabel);
  return [
    ...labels(keys).map((key) => `${keymap.prefixLabel} ${key}`),
    ...labels(direct),
    ...slash.slice(0, 1).map((name) => `/${name}`),
  ].join('  ');
}

export function helpRows(keymap: Keymap, width: number): Row[] {
  const keysWidth = Math.min(KEYS_WIDTH, Math.floor(width / 2));
  const line = ([keys, title]: readonly [string, string]): Row[] =>
    wrapSpans([{ text: title }], width, {
      first: [{ text: `  ${keys} `.padEnd(keysWidth), style: CODE }],
      rest: [{ text: ' '.repeat(keysWidth) }],
    });
  const section = (name: string, lines: readonly (readonly [string, string])[]): Row[] => [
    BLANK_ROW,
    textRow(name, { bold: true }),
    ...lines.flatMap(line),
  ];
  const bound = keymap.commands.filter((command) => keysOf(keymap, command));
  const groups = [...new Set(bound.map(({ group }) => group))];
  return [
    ...wrapText(
      `${keymap.prefixLabel} is the prefix: press it, let go, then press the key. ${keymap.hint('palette')} lists every command.`,
      width,
      DIM,
    ),
    ...section('In a pane', IN_A_PANE),
    ...groups.flatMap((name) =>
      section(
        name,
        bound.filter(({ group }) => group === name).map((command) => [keysOf(keymap, command), command.title]),
      ),
    ),
  ];
}
