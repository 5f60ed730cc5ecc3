import type { Tiling } from './tiling.ts';
import { EMPTY_WORKSPACE, type Workspace } from './workspace.ts';

/** Zoom belongs to one client, and is not saved. */
export const toSaved = ({ windows, recent }: Workspace): unknown => ({ windows, recent });

/** Checked by hand, because the schema library would slow every launch. A layout that makes no sense is dropped. */
export function fromSaved(saved: unknown): Workspace {
  const { windows, recent } = (saved ?? {}) as Partial<Workspace>;
  const isWhole = Array.isArray(windows) && windows.length > 0 && windows.every(isTiling) && Array.isArray(recent);
  return isWhole ? { windows, recent, zoomed: false } : EMPTY_WORKSPACE;
}

function isTiling(node: Tiling | undefined): boolean {
  if (node?.kind === 'slot')
    return Number.isInteger(node.id) && (node.session === null || typeof node.session === 'string');
  return node?.kind === 'split' && Number.isFinite(node.ratio) && isTiling(node.first) && isTiling(node.second);
}
