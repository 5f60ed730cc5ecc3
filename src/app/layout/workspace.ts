// The workspace, and the pure functions that change it.
import type { PaneRef } from './tiling.ts';
import {
  type Arrangement,
  type Axis,
  arrange,
  isSamePane,
  mapSlots,
  paneId,
  type Slot,
  slotsOf,
  type Tiling,
} from './tiling.ts';

/** A client's windows. There is always at least one, and a window shows a pane at most once. */
export interface Workspace {
  readonly windows: readonly Tiling[];
  /** Slot ids, most recently focused first: the focus, the last pane, and each window's own focus. */
  readonly recent: readonly number[];
  readonly zoomed: boolean;
}

const slot = (id: number, pane: PaneRef | null): Slot => ({ kind: 'slot', id, pane });

export const EMPTY_WORKSPACE: Workspace = { windows: [slot(1, null)], recent: [1], zoomed: false };

export const allSlots = ({ windows }: Workspace): Slot[] => windows.flatMap(slotsOf);

export const focusedSlot = (workspace: Workspace): Slot => mostRecent(workspace, allSlots(workspace));

export function currentWindow(workspace: Workspace): Tiling {
  const focused = focusedSlot(workspace);
  return workspace.windows.find((window) => slotsOf(window).includes(focused)) ?? focused;
}

function mostRecent({ recent }: Workspace, slots: readonly Slot[]): Slot {
  const age = ({ id }: Slot): number => (recent.includes(id) ? recent.indexOf(id) : Infinity);
  return slots.reduce((newest, each) => (age(each) < age(newest) ? each : newest));
}

const nextId = (workspace: Workspace): number => Math.max(...allSlots(workspace).map(({ id }) => id)) + 1;

export function focus(workspace: Workspace, id: number): Workspace {
  if (workspace.recent[0] === id) return workspace;
  return { ...workspace, recent: [id, ...workspace.recent.filter((other) => other !== id)], zoomed: false };
}

export function focusNext(workspace: Workspace): Workspace {
  return focus(workspace, cycle(slotsOf(currentWindow(workspace)), focusedSlot(workspace), 1).id);
}

export function focusLast(workspace: Workspace): Workspace {
  const others = slotsOf(currentWindow(workspace)).filter((each) => each !== focusedSlot(workspace));
  return others.length > 0 ? focus(workspace, mostRecent(workspace, others).id) : workspace;
}

export function stepWindow(workspace: Workspace, by: 1 | -1): Workspace {
  return focus(workspace, mostRecent(workspace, slotsOf(cycle(workspace.windows, currentWindow(workspace), by))).id);
}

const cycle = <Entry>(ring: readonly Entry[], from: Entry, by: number): Entry =>
  ring.at((ring.indexOf(from) + by) % ring.length) ?? from;

export function changeSlots(workspace: Workspace, change: (slot: Slot) => Tiling | undefined): Workspace {
  const here = slotsOf(currentWindow(workspace)).map(({ id }) => id);
  const windows = workspace.windows.flatMap((window) => mapSlots(window, change) ?? []);
  if (windows.length === 0) return EMPTY_WORKSPACE;
  const kept = windows.flatMap(slotsOf).map(({ id }) => id);
  const recent = workspace.recent.filter((id) => kept.includes(id));
  // When the focused slot goes, the focus stays in its window if anything is left there.
  const successor = [...recent, ...kept].find((id) => here.includes(id));
  return {
    windows,
    recent: [...new Set([successor ?? [], recent].flat())],
    zoomed: workspace.zoomed && successor === workspace.recent[0],
  };
}

export function replaceWindow(workspace: Workspace, tiling: Tiling): Workspace {
  return {
    ...workspace,
    windows: workspace.windows.with(workspace.windows.indexOf(currentWindow(workspace)), tiling),
    zoomed: false,
  };
}

/** The new slot is empty and has the focus. */
export function split(workspace: Workspace, axis: Axis): Workspace {
  const [first, second] = [focusedSlot(workspace), slot(nextId(workspace), null)];
  const divided = changeSlots(workspace, (each) =>
    each === first ? { kind: 'split', axis, ratio: 0.5, first, second } : each,
  );
  return focus(divided, second.id);
}

export function addWindow(workspace: Workspace): Workspace {
  const added = slot(nextId(workspace), null);
  return isBlank(currentWindow(workspace))
    ? workspace
    : focus({ ...workspace, windows: [...workspace.windows, added] }, added.id);
}

const isBlank = (window: Tiling): boolean => window.kind === 'slot' && window.pane === null;

export function swap(workspace: Workspace, by: 1 | -1): Workspace {
  const one = focusedSlot(workspace);
  const other = cycle(slotsOf(currentWindow(workspace)), one, by);
  return { ...changeSlots(workspace, (each) => (each === one ? other : each === other ? one : each)), zoomed: false };
}

export function rearrange(workspace: Workspace, arrangement: Arrangement): Workspace {
  const [first, ...rest] = slotsOf(currentWindow(workspace));
  return first ? replaceWindow(workspace, arrange([first, ...rest], arrangement)) : workspace;
}

/** Shows a pane in a slot. If that window shows it elsewhere, the two trade places. */
export function fill(workspace: Workspace, id: number, pane: PaneRef): Workspace {
  const beside = workspace.windows.map(slotsOf).find((slots) => slots.some((each) => each.id === id)) ?? [];
  const displaced = beside.find((each) => each.id === id)?.pane ?? null;
  return changeSlots(workspace, (each) => {
    if (each.id === id) return slot(id, pane);
    return beside.includes(each) && isSamePane(each.pane, pane) ? slot(each.id, displaced) : each;
  });
}

/** Goes to where a pane is shown, preferring this window, or else shows it in the focused slot. */
export function goTo(workspace: Workspace, pane: PaneRef): Workspace {
  const shown = [...slotsOf(currentWindow(workspace)), ...allSlots(workspace)].find((each) =>
    isSamePane(each.pane, pane),
  );
  return shown ? focus(workspace, shown.id) : fill(workspace, focusedSlot(workspace).id, pane);
}

/** One window for these panes, in place of any window that shows nothing else. */
export function tile(workspace: Workspace, panes: readonly PaneRef[], arrangement: Arrangement): Workspace {
  const [first, ...rest] = [...new Map(panes.map((pane) => [paneId(pane), pane])).values()].map((pane, index) =>
    slot(nextId(workspace) + index, pane),
  );
  if (!first) return workspace;
  const isCovered = (window: Tiling): boolean =>
    slotsOf(window).every(({ pane }) => pane === null || panes.some((each) => isSamePane(pane, each)));
  const same = workspace.windows
    .filter(isCovered)
    .map(slotsOf)
    .find((slots) => slots.length === rest.length + 1 && slots.every(({ pane }) => pane));
  const sameFirst = same?.find(({ pane }) => pane && isSamePane(first.pane, pane));
  if (sameFirst) return { ...focus(workspace, sameFirst.id), zoomed: false };
  const windows = [...workspace.windows.filter((window) => !isCovered(window)), arrange([first, ...rest], arrangement)];
  return focus({ ...workspace, windows }, first.id);
}

/** Puts a pane's new state in each slot that holds it. The workspace stays the same object if it has that state. */
export function withState(workspace: Workspace, pane: PaneRef): Workspace {
  const isStale = (each: Slot): boolean =>
    isSamePane(each.pane, pane) && JSON.stringify(each.pane?.state) !== JSON.stringify(pane.state);
  if (!allSlots(workspace).some(isStale)) return workspace;
  // A copy, or a state that the pane goes on changing would always look saved.
  const saved = structuredClone(pane);
  return changeSlots(workspace, (each) => (isStale(each) ? slot(each.id, saved) : each));
}
