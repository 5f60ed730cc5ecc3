// The composer's status lines.
import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { Row } from '../screen/rows.ts';
import { wrapSpans } from '../screen/text/wrap.ts';
import { printable } from '../text/printable.ts';
import { Rows, Spans } from './rows.tsx';

export interface ComposerStatusProps {
  /** Why the last message, image or command was refused. */
  readonly refusal?: string;
  /** The shell command that is running. */
  readonly running?: string;
  /** Where messages are on their way to, and the first of them. */
  readonly sending?: string;
  readonly hint?: string;
  readonly width: number;
}

const DIM = { dim: true };
const BUSY = { text: '◐ ', style: { color: 'yellow' } } as const;

/** The lines above the composer's text, most pressing first. */
export function ComposerStatus({ refusal, running, sending, hint, width }: ComposerStatusProps): ReactElement {
  return (
    <Box flexDirection="column">
      {refusal && <Rows rows={refusalRows(refusal, width)} />}
      {running && <Spans spans={[BUSY, { text: 'Running, Esc stops it: ', style: DIM }, { text: running }]} />}
      {sending && <Spans spans={[BUSY, { text: sending, style: DIM }]} />}
      {hint && <Spans spans={[{ text: `  ${hint}`, style: DIM }]} />}
    </Box>
  );
}

function refusalRows(refusal: string, width: number): Row[] {
  const style = { color: 'red' } as const;
  const prefixes = { first: [{ text: '✕ ', style }], rest: [{ text: '  ' }] };
  return wrapSpans([{ text: printable(refusal), style }], width, prefixes);
}
