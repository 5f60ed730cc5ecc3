// One frame: `updateScreen` brings the state up to date, and `drawScreen` turns it into regions.
import { contains, type Rect, type Size } from '../../screen/rows.ts';
import { DIVIDER_WIDTH, type PlacedSplit, ratioAt } from '../layout/geometry.ts';
import type { Slot } from '../layout/tiling.ts';
import { withRatio } from '../layout/tiling.ts';
import { currentWindow, replaceWindow } from '../layout/workspace.ts';
import type { PaneFocus } from '../panes/pane.ts';
import type { BottomLineUi } from './bottom-line.tsx';
import { drawBottomLine, type Transients } from './bottom-line.tsx';
import { drawOverlay } from './overlay.tsx';
import { barRows, type Drawing, inert, type Region } from './region.ts';
import type { Sidebar } from './sidebar.tsx';
import type { SlotUi } from './slot.tsx';
import { drawSlot, paneRect } from './slot.tsx';

export type FrameUi = SlotUi & BottomLineUi & { readonly sidebar: Sidebar };

/** Makes every change that a frame depends on: panes open and close, and what is in view catches up. */
export function updateScreen(ui: FrameUi, size: Size): void {
  const { windows, panes, overlays } = ui;
  windows.room = roomFor(ui, size);
  panes.update();
  const { top, page } = overlays;
  for (const overlay of new Set([page, top])) overlay?.update?.();
  if (page) return;
  for (const { slot, rect } of windows.geometry.slots)
    panes.find(slot.pane)?.update?.(paneRect(rect), focusOf(ui, slot));
}

/** The whole screen: the sidebar, the panes or an overlay, and the bottom line. */
export function drawScreen(ui: FrameUi, { width, height }: Size, transients: Transients): Drawing {
  const { room } = ui.windows;
  const sidebarWidth = ui.sidebar.widthIn(width);

  const side: Region[] =
    sidebarWidth > 0
      ? [
          ui.sidebar.draw({ width: sidebarWidth, height: room.height }),
          bar('sidebar-bar', { ...room, x: sidebarWidth }),
        ]
      : [];
  const { top, page } = ui.overlays;
  const back = page ? drawOverlay(ui, page, room) : drawWindow(ui);
  const dialog = top?.isDialog ? drawOverlay(ui, top, room) : undefined;
  // A page under a dialog is only to be looked at.
  const behind = page && dialog ? back.regions.map(inert) : back.regions;
  const bottom = height > 1 ? drawBottomLine(ui, { width, height }, transients) : [];
  return {
    regions: [...side, ...behind, ...(dialog?.regions ?? []), ...bottom],
    cursor: (dialog ?? back).cursor,
  };
}

/** What the sidebar and the bottom line leave to the panes. */
function roomFor(ui: FrameUi, { width, height }: Size): Rect {
  const sidebarWidth = ui.sidebar.widthIn(width);
  const x = sidebarWidth > 0 ? sidebarWidth + DIVIDER_WIDTH : 0;
  return { x, y: 0, width: width - x, height: Math.max(1, height - 1) };
}

function focusOf({ windows, overlays }: FrameUi, slot: Slot): PaneFocus {
  if (slot !== windows.focused) return 'none';
  return overlays.top ? 'focused' : 'keyboard';
}

function drawWindow(ui: FrameUi): Drawing {
  const { geometry } = ui.windows;
  const drawings = geometry.slots.map((placed) => {
    const above = geometry.splits.findIndex(
      ({ split, divider }) => split.axis === 'down' && contains(divider, placed.rect),
    );
    return drawSlot(ui, placed, focusOf(ui, placed.slot), dragDivider(ui, above, placed.rect));
  });
  const dividers = geometry.splits.flatMap(({ split, divider }, index) =>
    split.axis === 'across' ? [{ ...bar(`divider-${index}`, divider), mouse: dragDivider(ui, index, divider) }] : [],
  );
  return {
    regions: [...drawings.flatMap(({ regions }) => regions), ...dividers],
    cursor: drawings.find(({ cursor }) => cursor)?.cursor,
  };
}

const bar = (name: string, rect: Rect): Region => ({ ...rect, name, width: DIVIDER_WIDTH, rows: barRows(rect.height) });

/** By index, since each step of a drag makes new splits. */
const dragDivider =
  ({ windows }: FrameUi, index: number, origin: Rect): Region['mouse'] =>
  ({ action, x, y }) => {
    const placed: PlacedSplit | undefined = windows.geometry.splits[index];
    if (action !== 'drag' || !placed) return false;
    const position = placed.split.axis === 'across' ? origin.x + x - 1 : origin.y + y;
    windows.change((workspace) =>
      replaceWindow(workspace, withRatio(currentWindow(workspace), placed.split, ratioAt(placed, position))),
    );
    return true;
  };
