// The marks of a session's status. Each has its own shape, so that colour alone carries nothing.
import type { Span } from '../screen/rows.ts';
import type { Status } from '../session/summary.ts';

export const STATUS_MARKS: Readonly<Record<Status | 'unseen', Span>> = {
  working: { text: '◐', style: { color: 'cyan' } },
  waiting: { text: '!', style: { color: 'magenta' } },
  failed: { text: '✕', style: { color: 'red' } },
  unseen: { text: '●', style: { color: 'green' } },
  idle: { text: '○', style: { dim: true } },
};
