// Draws an overlay: a page under its title, or a dialog at the bottom.
import { PaneTitle } from '../../components/pane-title.tsx';
import type { Rect } from '../../screen/rows.ts';
import type { Overlay } from '../overlays/overlays.ts';
import type { Renderer } from '../ui.ts';
import { cursorIn, type Drawing, type Region } from './region.ts';

const WHEEL_LINES = 3;

export function drawOverlay(ui: Pick<Renderer, 'parts'>, overlay: Overlay, room: Rect): Drawing {
  const { width } = room;
  const view = overlay.draw({ width, height: Math.max(1, room.height - (overlay.isDialog ? 0 : 1)) });
  const height = overlay.isDialog ? Math.min(room.height, view.rows.length) : Math.max(1, room.height - 1);
  const area = { ...room, y: room.y + room.height - height, height };
  const mouse: Region['mouse'] = ({ action }) => {
    const name = action === 'wheel-up' ? 'up' : action === 'wheel-down' ? 'down' : undefined;
    for (let line = 0; name && line < WHEEL_LINES; line++) overlay.handle({ type: 'key', name });
    return false;
  };
  const body: Region = { ...area, name: `overlay:${overlay.title}`, rows: view.rows, mouse };
  if (overlay.isDialog) return { regions: [body], cursor: cursorIn(area, view) };
  const title = ui.parts.draw(
    'overlay-title',
    <PaneTitle name={overlay.title} status="idle" width={width} isFocused />,
    width,
  );
  return { regions: [{ ...room, name: 'overlay-title', height: 1, rows: title }, body], cursor: cursorIn(area, view) };
}
