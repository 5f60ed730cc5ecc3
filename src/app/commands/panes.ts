// Commands for slots and windows: split, focus, resize, zoom and arrange.
import { axisOf, type Direction, fits, geometryOf, neighbour, ratioAt, signOf } from '../layout/geometry.ts';
import { ARRANGEMENTS, type Axis, slotsOf, withRatio } from '../layout/tiling.ts';
import {
  addWindow,
  currentWindow,
  focus,
  focusLast,
  focusNext,
  rearrange,
  replaceWindow,
  split,
  stepWindow,
  swap,
  type Workspace,
} from '../layout/workspace.ts';
import type { Command, CommandContext } from './command.ts';
import { currentFolder, startSession } from './new-session.ts';

const DIRECTIONS: readonly Direction[] = ['left', 'right', 'up', 'down'];
const RESIZE_CELLS: Readonly<Record<Axis, number>> = { across: 4, down: 2 };

const changing =
  (step: (workspace: Workspace) => Workspace): Command['run'] =>
  (ui) =>
    ui.windows.change(step);

export const paneCommands: readonly Command[] = [
  {
    id: 'split-right',
    title: 'Split, with a new session on the right',
    group: 'Panes',
    keys: ['%'],
    run: (ui) => splitPane(ui, 'across'),
  },
  {
    id: 'split-down',
    title: 'Split, with a new session below',
    group: 'Panes',
    keys: ['"'],
    run: (ui) => splitPane(ui, 'down'),
  },
  ...DIRECTIONS.map(
    (direction): Command => ({
      id: `focus-${direction}`,
      title: `Move the focus ${direction}`,
      group: 'Panes',
      keys: [direction],
      run: (ui) => moveFocus(ui, direction),
    }),
  ),
  { id: 'next-pane', title: 'Go to the next pane', group: 'Panes', keys: ['o'], run: changing(focusNext) },
  { id: 'last-pane', title: 'Go back to the last pane', group: 'Panes', keys: [';'], run: changing(focusLast) },
  {
    id: 'swap-back',
    title: 'Swap with the pane before',
    group: 'Panes',
    keys: ['{'],
    run: changing((workspace) => swap(workspace, -1)),
  },
  {
    id: 'swap-forward',
    title: 'Swap with the pane after',
    group: 'Panes',
    keys: ['}'],
    run: changing((workspace) => swap(workspace, 1)),
  },
  ...DIRECTIONS.map(
    (direction): Command => ({
      id: `resize-${direction}`,
      title: `Move the pane’s edge ${direction}`,
      group: 'Panes',
      keys: [`ctrl+${direction}`],
      repeats: true,
      run: (ui) => resize(ui, direction),
    }),
  ),
  {
    id: 'zoom',
    title: 'Zoom the pane, or put it back',
    group: 'Panes',
    keys: ['z'],
    run: changing((workspace) => ({ ...workspace, zoomed: !workspace.zoomed })),
  },
  {
    id: 'next-arrangement',
    title: 'Arrange the panes another way',
    group: 'Panes',
    keys: ['space'],
    run: nextArrangement,
  },
  { id: 'new-window', title: 'Open a window with a new session', group: 'Windows', keys: ['c'], run: newWindow },
  {
    id: 'next-window',
    title: 'Go to the next window',
    group: 'Windows',
    keys: ['n'],
    run: changing((workspace) => stepWindow(workspace, 1)),
  },
  {
    id: 'previous-window',
    title: 'Go to the previous window',
    group: 'Windows',
    keys: ['p'],
    run: changing((workspace) => stepWindow(workspace, -1)),
  },
];

async function splitPane(ui: CommandContext, axis: Axis): Promise<void> {
  const { windows } = ui;
  const here = currentFolder(ui);
  const divided = split(windows.workspace, axis);
  if (!fits(currentWindow(divided), windows.room))
    return ui.toast(`There is no room for another pane. ${ui.hint('new-window')} opens a window.`);
  windows.change(() => divided);
  await startSession(ui, here);
}

async function newWindow(ui: CommandContext): Promise<void> {
  const here = currentFolder(ui);
  ui.windows.change(addWindow);
  await startSession(ui, here);
}

/** It goes by the whole window, so that it works while zoomed too. */
function moveFocus({ windows }: CommandContext, direction: Direction): void {
  const { slots } = geometryOf(currentWindow(windows.workspace), windows.room);
  const from = slots.find(({ slot }) => slot === windows.focused);
  const to = from && neighbour(slots, from.rect, direction);
  if (to) windows.change((workspace) => focus(workspace, to.id));
}

function resize({ windows }: CommandContext, direction: Direction): void {
  const axis = axisOf(direction);
  const placed = windows.geometry.splits.findLast(
    (each) => each.split.axis === axis && slotsOf(each.split).includes(windows.focused),
  );
  if (!placed) return;
  const position = placed.divider[axis === 'across' ? 'x' : 'y'] + signOf(direction) * RESIZE_CELLS[axis];
  windows.change((workspace) =>
    replaceWindow(workspace, withRatio(currentWindow(workspace), placed.split, ratioAt(placed, position))),
  );
}

/** The next one that fits and differs from what is there. */
function nextArrangement({ windows }: CommandContext): void {
  const shapeOf = (workspace: Workspace): string => JSON.stringify(currentWindow(workspace));
  const fitting = ARRANGEMENTS.map((arrangement) => rearrange(windows.workspace, arrangement)).filter((each) =>
    fits(currentWindow(each), windows.room),
  );
  const distinct = [...new Map(fitting.map((each) => [shapeOf(each), each])).values()];
  const next = distinct[(distinct.map(shapeOf).indexOf(shapeOf(windows.workspace)) + 1) % distinct.length];
  if (next) windows.change(() => next);
}
