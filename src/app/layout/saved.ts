// The layout: a workspace as the server stores it between attaches.

import { log } from '../../system/log.ts';
import type { PaneRef, Slot, Split, Tiling } from './tiling.ts';
import { sessionKeyIn, sessionRef } from './tiling.ts';
import type { Workspace } from './workspace.ts';
import { EMPTY_WORKSPACE } from './workspace.ts';

/** A session's pane is only its key. Any other kind is in `pane`, so that version 0.1.0 reads its slot as empty. */
interface SavedSlot extends Omit<Slot, 'pane'> {
  readonly session: string | null;
  readonly pane?: PaneRef;
}

type SavedTiling =
  SavedSlot | (Omit<Split, 'first' | 'second'> & { readonly first: SavedTiling; readonly second: SavedTiling });

/** Zoom belongs to one client, and is not saved. */
interface Layout {
  readonly windows: readonly SavedTiling[];
  readonly recent: readonly number[];
}

export const toSaved = ({ windows, recent }: Workspace): Layout => ({ windows: windows.map(saveTiling), recent });

/** Checked by hand, because the schema library would slow every launch. A layout that makes no sense is dropped. */
export function fromSaved(saved: unknown): Workspace {
  const { windows, recent } = (saved ?? {}) as Partial<Layout>;
  if (Array.isArray(windows) && windows.length > 0 && windows.every(isTiling) && Array.isArray(recent))
    return { windows: windows.map(restoreTiling), recent, zoomed: false };
  if (saved) log.warn('The saved layout makes no sense, and was dropped');
  return EMPTY_WORKSPACE;
}

function saveTiling(node: Tiling): SavedTiling {
  if (node.kind === 'split') return { ...node, first: saveTiling(node.first), second: saveTiling(node.second) };
  const session = sessionKeyIn(node) ?? null;
  return { kind: 'slot', id: node.id, session, ...(node.pane && session === null && { pane: node.pane }) };
}

/** A pane of a kind that this version does not know is kept, so that the version that saved it finds it again. */
function restoreTiling(node: SavedTiling): Tiling {
  if (node.kind === 'split') return { ...node, first: restoreTiling(node.first), second: restoreTiling(node.second) };
  const { id, session, pane } = node;
  const other = typeof pane?.kind === 'string' && typeof pane.key === 'string' ? pane : null;
  return { kind: 'slot', id, pane: session === null ? other : sessionRef({ key: session }) };
}

function isTiling(node: SavedTiling | undefined): boolean {
  if (node?.kind === 'slot')
    return Number.isInteger(node.id) && (node.session === null || typeof node.session === 'string');
  return node?.kind === 'split' && Number.isFinite(node.ratio) && isTiling(node.first) && isTiling(node.second);
}
