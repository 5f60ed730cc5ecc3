import { parseLine } from '../../screen/parts/parse.ts';
import type { Row } from '../../screen/rows.ts';
import type { SessionState } from '../../session/state.ts';

type StatusLine = NonNullable<SessionState['statusLine']>;

const drawn = new WeakMap<StatusLine, readonly Row[]>();

/** The user's own status line, in as much of its colour as the terminal's 16 can show. */
export function statusLineRows(lines: StatusLine | undefined): readonly Row[] {
  if (!lines) return [];
  const rows =
    drawn.get(lines) ??
    lines.map((runs) => ({ spans: parseLine(runs.map(({ sgr, text }) => `\x1b[${sgr}m${text}`).join('')) }));
  drawn.set(lines, rows);
  return rows;
}
