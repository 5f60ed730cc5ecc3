// The bottom line: pills and the corner, or else a toast, the prefix's keys or an overlay's footer.
import { Corner, type CornerProps, cornerWidth } from '../../components/bottom-line.tsx';
import { textWidth } from '../../screen/measure.ts';
import { type Row, type Size, type Span, textRow } from '../../screen/rows.ts';
import { DIM, readableStyle } from '../../screen/text/spans.ts';
import { wrapSpans } from '../../screen/text/wrap.ts';
import type { Tone } from '../../session/items.ts';
import { keyLabel } from '../keymap.ts';
import type { Windows } from '../layout/windows.ts';
import { currentWindow } from '../layout/workspace.ts';
import type { SshPrompts } from '../ssh-prompts.ts';
import type { CommandRunner } from '../ui.ts';
import type { WorkflowUi } from '../workflow/item-ref.ts';
import { pillRow } from '../workflow/pills.tsx';
import type { Region } from './region.ts';

export type BottomLineUi = WorkflowUi & CommandRunner & { readonly windows: Windows; readonly sshPrompts: SshPrompts };

/** What takes the bottom line for a moment. */
export interface Transients {
  readonly toast?: { readonly text: string; readonly tone: Tone };
  readonly isPrefixArmed: boolean;
}

const TOAST_MARKS: Readonly<Record<Tone, Span>> = {
  info: { text: '' },
  warning: { text: '! ', style: { color: 'yellow' } },
  error: { text: '✕ ', style: { color: 'red' } },
};
const TOAST_ROWS = 5;
/** Below this, the pills have the room that the help hint would take. */
const ROOMY_FROM = 70;
const AFTER_PREFIX = {
  help: 'help',
  palette: 'commands',
  'new-window': 'new',
  'split-right': 'split',
  switch: 'sessions',
  inbox: 'inbox',
  zoom: 'zoom',
  close: 'close',
  detach: 'detach',
};

export function drawBottomLine(ui: BottomLineUi, { width, height }: Size, transients: Transients): Region[] {
  const message = messageRows(ui, width, transients)?.slice(
    0,
    ui.overlays.top?.isDialog ? 1 : Math.min(TOAST_ROWS, height - 1),
  );
  if (message)
    return [{ name: 'message', x: 0, y: height - message.length, width, height: message.length, rows: message }];
  const corner = cornerOf(ui, width);
  const right = Math.min(width, cornerWidth(corner));
  const line = { y: height - 1, height: 1 };
  return [
    { ...line, name: 'pills', x: 0, width: width - right, rows: [pillRow(ui, width - right)] },
    {
      ...line,
      name: 'corner',
      x: width - right,
      width: right,
      rows: ui.parts.draw('corner', <Corner {...corner} />, right),
    },
  ];
}

function messageRows(ui: BottomLineUi, width: number, { toast, isPrefixArmed }: Transients): Row[] | undefined {
  if (isPrefixArmed) return [prefixRow(ui)];
  if (toast) return toastRows(TOAST_MARKS[toast.tone], toast.text, width);
  const footer = ui.overlays.top?.footer;
  return footer ? [textRow(` ${fitHints(footer, width - 1)}`, DIM)] : undefined;
}

const toastRows = (mark: Span, text: string, width: number): Row[] =>
  wrapSpans([mark, { text, style: readableStyle(mark.style) }], width);

/** Hints go whole, from the end, but for the last one, which says how to leave. */
function fitHints(footer: string, width: number): string {
  const hints = footer.split(' · ');
  while (hints.length > 2 && textWidth(hints.join(' · ')) > width) hints.splice(-2, 1);
  return hints.join(' · ');
}

function prefixRow({ keymap }: BottomLineUi): Row {
  const hints = Object.entries(AFTER_PREFIX).flatMap(([id, word]) => {
    const key = keymap.commands.find((command) => command.id === id)?.keys?.[0];
    return key
      ? [
          { text: `  ${keyLabel(key)} `, style: { bold: true } },
          { text: word, style: DIM },
        ]
      : [];
  });
  return { spans: [{ text: ` ${keymap.prefixLabel} `, style: { inverse: true } }, ...hints] };
}

function cornerOf(ui: BottomLineUi, width: number): CornerProps {
  const { hosts, windows } = ui;
  const { workspace } = windows;
  const position =
    workspace.windows.length > 1 &&
    `window ${workspace.windows.indexOf(currentWindow(workspace)) + 1}/${workspace.windows.length}`;
  const isCrowded = width < ROOMY_FROM && hosts.sessions.some(({ summary }) => summary.pills.length > 0);
  return {
    offline: hosts.links
      .flatMap(({ host, status }) =>
        status.state === 'down' || status.state === 'ended' || ui.sshPrompts.isWaiting(host) ? [host || 'server'] : [],
      )
      .join(', '),
    waiting: hosts.sessions.filter(({ summary }) => summary.status === 'waiting').length,
    windowLabel: isCrowded ? '' : [position, windows.isZoomed && 'zoom'].filter(Boolean).join(' · '),
    helpKeys: isCrowded ? '' : ui.hint('help'),
    onRun: (id) => ui.attempt(ui.runCommand(id)),
  };
}
