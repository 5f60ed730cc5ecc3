import { toLabels } from '../../../../editor/content.ts';
import type { Editor } from '../../../../editor/editor.ts';
import type { Outgoing } from '../../../../editor/unsent.ts';
import type { Link } from '../../../../link/link.ts';
import { oneLine, plural } from '../../../../text/format.ts';
import type { Drafts } from './drafts.ts';

export function sendingText(link: Link, slow: readonly Outgoing[]): string | undefined {
  const [first] = slow;
  if (!first) return undefined;
  const what = slow.length > 1 ? plural(slow.length, 'message') : oneLine(toLabels(first.content));
  return link.status.state === 'up' ? `Sending: ${what}` : `Kept until ${link.host || 'the server'} is back: ${what}`;
}

export function hintText({ text, streak }: Editor, drafts: Drafts): string | undefined {
  if (streak?.kind === 'folding') return 'Paste it again to edit it here.';
  if (text.startsWith('!')) return "Runs in the session's folder. Claude sees the output.";
  if (!drafts.hasAside || drafts.offer) return undefined;
  return text === '' ? 'Draft set aside. Ctrl+S brings it back.' : 'Your draft comes back after this message.';
}
