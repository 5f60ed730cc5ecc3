import type { SessionEvent } from '../events.ts';
import type { SessionState } from '../state.ts';

const IGNORED_RULES = /^Ignoring .* this workspace has not been trusted/m;
const ADVICE =
  'Claude Code ignores the permissions that this folder’s settings grant until it trusts the folder too. ' +
  'Run `claude` here once, or type /claude.';

/** The one warning that Claude Code writes only to stderr, and that explains prompts the user would not expect. */
export function stderrEvents(text: string, { items }: SessionState): SessionEvent[] {
  const isNews = IGNORED_RULES.test(text) && !items.some((item) => item.kind === 'notice' && item.text === ADVICE);
  return isNews ? [{ type: 'noticed', tone: 'warning', text: ADVICE }] : [];
}
