import { contains, type Rect, type Size } from '../../screen/rows.ts';
import { DIVIDER_WIDTH, type PlacedSplit, ratioAt } from '../layout/geometry.ts';
import { withRatio } from '../layout/tiling.ts';
import { currentWindow, replaceWindow } from '../layout/workspace.ts';
import type { Ui } from '../ui.ts';
import { drawBottomLine, type Transients } from './bottom-line.tsx';
import { drawOverlay } from './overlay.tsx';
import { drawSlot } from './pane.tsx';
import { barRows, type Drawing, inert, type Region } from './region.ts';

/** The whole screen: the sidebar, the panes or an overlay, and the bottom line. */
export function drawScreen(ui: Ui, { width, height }: Size, transients: Transients): Drawing {
  const room = roomFor(ui, { width, height });
  ui.windows.settle(room);
  const sidebarWidth = ui.sidebar.widthIn(width);

  const side: Region[] =
    sidebarWidth > 0
      ? [
          ui.sidebar.draw({ width: sidebarWidth, height: room.height }),
          bar('sidebar-bar', { ...room, x: sidebarWidth }),
        ]
      : [];
  const { top, page } = ui.overlays;
  const back = page ? drawOverlay(ui, page, room) : drawWindow(ui, !top);
  const dialog = top?.isDialog ? drawOverlay(ui, top, room) : undefined;
  // A page under a sheet is only to be looked at.
  const behind = page && dialog ? back.regions.map(inert) : back.regions;
  const bottom = height > 1 ? drawBottomLine(ui, { width, height }, transients) : [];
  return {
    regions: [...side, ...behind, ...(dialog?.regions ?? []), ...bottom],
    cursor: (dialog ?? back).cursor,
  };
}

/** What the sidebar and the bottom line leave to the panes. */
export function roomFor(ui: Ui, { width, height }: Size): Rect {
  const sidebarWidth = ui.sidebar.widthIn(width);
  const x = sidebarWidth > 0 ? sidebarWidth + DIVIDER_WIDTH : 0;
  return { x, y: 0, width: width - x, height: Math.max(1, height - 1) };
}

function drawWindow(ui: Ui, hasKeyboard: boolean): Drawing {
  const { geometry, focused } = ui.windows;
  const drawings = geometry.slots.map((placed) => {
    const above = geometry.splits.findIndex(
      ({ split, divider }) => split.axis === 'down' && contains(divider, placed.rect),
    );
    return drawSlot(ui, placed, {
      isFocused: placed.slot === focused,
      hasKeyboard,
      dragTitle: dragDivider(ui, above, placed.rect),
    });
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
  ({ windows }: Ui, index: number, origin: Rect): Region['mouse'] =>
  ({ action, x, y }) => {
    const placed: PlacedSplit | undefined = windows.geometry.splits[index];
    if (action !== 'drag' || !placed) return false;
    const position = placed.split.axis === 'across' ? origin.x + x - 1 : origin.y + y;
    windows.change((workspace) =>
      replaceWindow(workspace, withRatio(currentWindow(workspace), placed.split, ratioAt(placed, position))),
    );
    return true;
  };
