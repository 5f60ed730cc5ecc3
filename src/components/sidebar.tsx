// The sidebar's lines: folders, sessions and branches.
import type { ReactElement } from 'react';
import { textWidth } from '../screen/measure.ts';
import type { Span } from '../screen/rows.ts';
import { DIM, readableStyle } from '../screen/text/spans.ts';
import { ListLine } from './list-line.tsx';
import { STATUS_MARKS } from './status.ts';

export interface FolderLineProps {
  readonly label: string;
  /** What is wrong with its host's link. */
  readonly linkProblem?: string;
  readonly width: number;
  readonly onClick?: () => void;
}

export function FolderLine({ label, linkProblem, width, onClick }: FolderLineProps): ReactElement {
  const right: Span[] = linkProblem ? [{ text: linkProblem, style: { color: 'red' } }] : [];
  return (
    <ListLine
      left={[{ text: ` ${shorten(label, width - 1 - (linkProblem ? linkProblem.length + 1 : 0))}`, style: DIM }]}
      right={right}
      onClick={onClick}
    />
  );
}

/** Cuts the middle of a path, since its end tells folders apart. */
function shorten(label: string, width: number): string {
  const [start, ...parts] = label.split('/');
  const forms = parts.map((_, dropped) => [start, ...(dropped > 0 ? ['…'] : []), ...parts.slice(dropped)].join('/'));
  return forms.find((form) => textWidth(form) <= width) ?? forms.at(-1) ?? label;
}

const THREAD_MARKS: Partial<Record<keyof typeof STATUS_MARKS, string>> = { idle: '◇', working: '◆' };

const CUT_OFF_LABEL: Span = { text: 'cut off', style: readableStyle(STATUS_MARKS.failed.style) };

export interface SessionLineProps {
  readonly number: number;
  readonly name: string;
  readonly mark: keyof typeof STATUS_MARKS;
  readonly role?: 'thread' | 'sub';
  /** For a thread, how many of its sub-threads are in each state. */
  readonly waiting?: number;
  readonly working?: number;
  readonly isCutOff?: boolean;
  readonly isFocused: boolean;
  readonly onClick: () => void;
}

export function SessionLine({
  number,
  name,
  mark,
  role,
  waiting,
  working,
  isCutOff,
  isFocused,
  onClick,
}: SessionLineProps): ReactElement {
  const { text, style } = STATUS_MARKS[mark];
  const left: Span[] = [
    { text: isFocused ? '▌' : ' ', style: { color: 'cyan' } },
    { text: `${role === 'sub' ? '  ' : ''}${(role === 'thread' && THREAD_MARKS[mark]) || text} `, style },
    { text: `${number} `, style: DIM },
    { text: name, style: { bold: isFocused } },
  ];
  const busy = waiting ? 'waiting' : 'working';
  const count = waiting || working;
  const right = count ? [{ text: `${count} ${busy}`, style: readableStyle(STATUS_MARKS[busy].style) }] : [];
  return <ListLine left={left} right={isCutOff ? [CUT_OFF_LABEL] : right} onClick={onClick} />;
}

export interface DoingLineProps {
  readonly doing: string;
  readonly isIndented: boolean;
  readonly onClick: () => void;
}

/** Under a session that was cut off: what it was doing or asking. */
export function DoingLine({ doing, isIndented, onClick }: DoingLineProps): ReactElement {
  return <ListLine left={[{ text: `${isIndented ? '  ' : ''}   ${doing}`, style: DIM }]} onClick={onClick} />;
}

export interface BranchLineProps {
  readonly branch: string;
  readonly added?: number;
  readonly removed?: number;
  readonly isIndented: boolean;
  readonly onClick: () => void;
}

/** Under a session in a worktree: its branch, and the size of its change. */
export function BranchLine({ branch, added = 0, removed = 0, isIndented, onClick }: BranchLineProps): ReactElement {
  const size: Span[] = [
    { text: `+${added} `, style: { color: 'green' } },
    { text: `−${removed}`, style: { color: 'red' } },
  ];
  return (
    <ListLine
      left={[{ text: `${isIndented ? '  ' : ''}   ${branch}`, style: DIM }]}
      right={added + removed > 0 ? size : []}
      onClick={onClick}
    />
  );
}
