import type { PermissionMode } from './state.ts';

const CYCLE: readonly PermissionMode[] = ['default', 'acceptEdits', 'plan', 'bypassPermissions', 'auto'];

/** The modes that Shift+Tab goes on to, nearest first. Bypassing is among them only for a session that was started so. */
export function modesAfter(mode: PermissionMode, mayBypass: boolean): PermissionMode[] {
  const next = CYCLE.indexOf(mode) + 1;
  return [...CYCLE.slice(next), ...CYCLE.slice(0, next)].filter((each) => each !== 'bypassPermissions' || mayBypass);
}
