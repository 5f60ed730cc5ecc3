import { EmptyPane } from '../../components/empty-pane.tsx';
import { PaneTitle } from '../../components/pane-title.tsx';
import type { Rect, Row, View } from '../../screen/rows.ts';
import { runById } from '../commands/command.ts';
import type { PlacedSlot } from '../layout/geometry.ts';
import type { Slot } from '../layout/tiling.ts';
import { focus } from '../layout/workspace.ts';
import { hostOfKey } from '../model/session.ts';
import { statusLineRows, titleOf } from '../panes/session/title.ts';
import type { Pane, PanePart, Ui } from '../ui.ts';
import { cursorIn, type Drawing, type Region, ruleRows } from './region.ts';

/** A long draft leaves most of the pane to the conversation. */
const COMPOSER_SHARE = 0.5;
/** A question may take the whole of a pane up to this height, and leaves some transcript showing in a taller one. */
const TRANSCRIPT_GLIMPSE = { fromHeight: 16, rows: 3 };

const STATUS_LINE_FROM_HEIGHT = 12;

export interface SlotLook {
  readonly isFocused: boolean;
  /** False while a sheet stands in front of the panes. */
  readonly hasKeyboard: boolean;
  readonly dragTitle: Region['mouse'];
}

export function drawSlot(ui: Ui, { slot, rect }: PlacedSlot, look: SlotLook): Drawing {
  const session = ui.hosts.get(slot.session);
  const { regions, cursor } = session ? drawPane(ui.paneOf(session), rect, look) : drawEmpty(ui, slot, rect, look);
  const onPress = (): void => {
    ui.overlays.closeAll();
    ui.windows.change((workspace) => focus(workspace, slot.id));
  };
  return {
    regions: regions.map((region) => ({ ...region, name: `${slot.id}:${slot.session}:${region.name}`, onPress })),
    cursor,
  };
}

/** From the bottom up, each part takes what it needs, and the transcript has the rest. */
function drawPane(pane: Pane, rect: Rect, { isFocused, hasKeyboard, dragTitle }: SlotLook): Drawing {
  const { ui, session, composer, band, strip, transcript } = pane;
  const { width } = rect;
  const isActive = isFocused && hasKeyboard;
  const regions: Region[] = [];
  const cursors: Drawing['cursor'][] = [];
  let room = rect.height;
  const stack = (name: string, view: View, part?: PanePart, again?: Pick<Region, 'echo' | 'prepare'>): void => {
    const height = Math.min(room, view.rows.length);
    room -= height;
    const area = { x: rect.x, y: rect.y + room, width, height };
    if (height > 0) regions.push({ ...area, name, rows: view.rows, mouse: part && mouseFor(pane, part), ...again });
    cursors.push(height > 0 ? cursorIn(area, view) : undefined);
  };
  const free = (spared = 0): { width: number; height: number } => ({ width, height: Math.max(0, room - 1 - spared) });

  const isAsking = session.summary.questions.length > 0;
  const composerHeight = Math.max(1, Math.floor(rect.height * (isAsking ? COMPOSER_SHARE / 2 : COMPOSER_SHARE)));
  if (rect.height >= STATUS_LINE_FROM_HEIGHT) stack('status-line', { rows: statusLineRows(session.state?.statusLine) });
  const drawComposer = (): View => composer.draw({ width, height: composerHeight }, isActive && !strip.hasKeyboard);
  stack('composer', drawComposer(), composer, isActive && !transcript.hasKeyboard ? { echo: drawComposer } : {});
  if (room > 2) stack('rule', { rows: ruleRows(width, isActive ? composer.vim?.label : undefined) });
  const glimpse = rect.height > TRANSCRIPT_GLIMPSE.fromHeight ? TRANSCRIPT_GLIMPSE.rows : 0;
  stack('band', band.draw(free(glimpse), isActive), band);
  stack('strip', strip.draw(free(glimpse), isActive), strip);
  const rest = free();
  const drawTranscript = (): View => transcript.draw(rest, isActive);
  stack('transcript', drawTranscript(), transcript, { prepare: drawTranscript });
  const drawTitle = (): readonly Row[] =>
    ui.parts.draw(`title:${session.key}`, <PaneTitle {...titleOf(pane)} width={width} isFocused={isFocused} />, width);
  if (room > 0)
    regions.push({ ...rect, height: room, name: 'title', rows: drawTitle(), mouse: dragTitle, prepare: drawTitle });
  return { regions, cursor: isActive ? cursors.findLast(Boolean) : undefined };
}

const mouseFor =
  ({ band, strip }: Pane, part: PanePart): Region['mouse'] =>
  (input) => {
    if (input.action === 'press') for (const asking of [band, strip]) if (asking !== part) asking.release();
    return part.mouse?.(input) ?? false;
  };

function drawEmpty(ui: Ui, slot: Slot, rect: Rect, { isFocused }: SlotLook): Drawing {
  const element = (
    <EmptyPane
      waiting={waitingText(ui, slot)}
      isFocused={isFocused}
      folderKeys={ui.hint('new-in-folder')}
      showKeys={ui.hosts.sessions.length > 0 ? ui.hint('show-here') : undefined}
      helpKeys={ui.hint('help')}
      onRun={(id) => runById(ui, id)}
    />
  );
  return { regions: [{ ...rect, name: 'empty', rows: ui.parts.draw(`empty:${slot.id}`, element, rect.width) }] };
}

function waitingText(ui: Ui, { id, session }: Slot): string | undefined {
  if (ui.windows.starting.has(id)) return 'Starting a session…';
  if (session === null) return undefined;
  const host = hostOfKey(session);
  const status = ui.hosts.link(host)?.status;
  return status?.state === 'down' ? status.reason : `Connecting to ${host}…`;
}
