// Draws one slot: a title over its pane, or what to press when it has none.

import { EmptyPane } from '../../components/empty-pane.tsx';
import { PaneTitle } from '../../components/pane-title.tsx';
import type { Rect, Row } from '../../screen/rows.ts';
import { oneLine } from '../../text/format.ts';
import { printable } from '../../text/printable.ts';
import type { PlacedSlot } from '../layout/geometry.ts';
import type { Slot } from '../layout/tiling.ts';
import { paneId } from '../layout/tiling.ts';
import type { Windows } from '../layout/windows.ts';
import { focus } from '../layout/workspace.ts';
import type { PaneFocus } from '../panes/pane.ts';
import { TITLE_HEIGHT } from '../panes/pane.ts';
import type { PaneRegistry } from '../panes/registry.ts';
import type { CommandRunner, Dialogs, Feedback, Navigation, Renderer } from '../ui.ts';
import type { Drawing, Region } from './region.ts';

export type SlotUi = Renderer &
  Feedback &
  CommandRunner &
  Pick<Dialogs, 'overlays'> &
  Pick<Navigation, 'hosts'> & { readonly windows: Windows; readonly panes: PaneRegistry };

/** `dragTitle` is what the mouse does on the title, which is also the divider from the slot above. */
export function drawSlot(
  ui: SlotUi,
  { slot, rect }: PlacedSlot,
  paneFocus: PaneFocus,
  dragTitle: Region['mouse'],
): Drawing {
  const pane = ui.panes.find(slot.pane);
  const id = slot.pane ? paneId(slot.pane) : '';
  const onPress = (): void => {
    ui.overlays.closeAll();
    ui.windows.change((workspace) => focus(workspace, slot.id));
  };
  const claim = (region: Region): Region => ({ ...region, name: `${slot.id}:${id}:${region.name}`, onPress });
  if (!pane) return { regions: [claim(drawEmpty(ui, slot, rect, paneFocus))] };

  const { width } = rect;
  const body = paneRect(rect);
  const { regions, cursor } = pane.draw(body, paneFocus);
  const drawTitle = (): readonly Row[] =>
    ui.parts.draw(
      `title:${id}`,
      <PaneTitle status="idle" {...pane.title()} width={width} isFocused={paneFocus !== 'none'} />,
      width,
    );
  const title: Region[] =
    body === rect
      ? []
      : [{ ...rect, height: TITLE_HEIGHT, name: 'title', rows: drawTitle(), mouse: dragTitle, prepare: drawTitle }];
  return { regions: [...regions, ...title].map(claim), cursor: paneFocus === 'keyboard' ? cursor : undefined };
}

/** The room that a slot leaves to its pane. A slot of one row has no title. */
export const paneRect = (rect: Rect): Rect =>
  rect.height > TITLE_HEIGHT ? { ...rect, y: rect.y + TITLE_HEIGHT, height: rect.height - TITLE_HEIGHT } : rect;

function drawEmpty(ui: SlotUi, slot: Slot, rect: Rect, paneFocus: PaneFocus): Region {
  const element = (
    <EmptyPane
      waiting={whyEmpty(ui, slot)}
      isFocused={paneFocus !== 'none'}
      folderKeys={ui.hint('new-in-folder')}
      showKeys={ui.hosts.sessions.length > 0 ? ui.hint('show-here') : undefined}
      helpKeys={ui.hint('help')}
      onRun={(id) => ui.attempt(ui.runCommand(id))}
    />
  );
  return { ...rect, name: 'empty', rows: ui.parts.draw(`empty:${slot.id}`, element, rect.width) };
}

function whyEmpty(ui: SlotUi, { id, pane }: Slot): string | undefined {
  if (ui.windows.starting.has(id)) return 'Starting a session…';
  if (!pane) return undefined;
  const kind = ui.panes.kindOf(pane);
  if (!kind)
    return `This version of Mullion has no ${oneLine(printable(pane.kind))} pane. ${ui.hint('close')} closes it.`;
  const host = kind.hostOf?.(pane);
  if (host === undefined) return 'Opening…';
  const status = ui.hosts.link(host)?.status;
  return status?.state === 'down' ? status.reason : `Connecting to ${host}…`;
}
