// Draws the composer.
import { ComposerList } from '../../../../components/composer-list.tsx';
import { ComposerStatus } from '../../../../components/composer-status.tsx';
import { toLabels } from '../../../../editor/content.ts';
import type { Editor, OutboxMessage } from '../../../../editor/editor.ts';
import type { Link } from '../../../../link/link.ts';
import { BLANK_ROW, type Point, type Row, type Size, type View } from '../../../../screen/rows.ts';
import { oneLine, plural } from '../../../../text/format.ts';
import type { TextField } from '../../../input/text-field.ts';
import type { Session } from '../../../model/session.ts';
import type { Renderer } from '../../../ui.ts';
import type { Completion } from './completion.ts';
import type { Drafts } from './drafts.ts';
import type { Sender } from './sender.ts';
import type { VimKeys } from './vim.ts';

export interface ComposerParts {
  readonly field: TextField;
  readonly drafts: Drafts;
  readonly completion: Completion;
  readonly sender: Sender;
  readonly vim: VimKeys | undefined;
}

const LIST_ROWS = 8;

/**
 * The status lines and the completion list, which are components, over the text, whose rows are copied in: a trip
 * through Ink would cost each key many times as much. The caret stays where it is when the others come and go.
 */
export class ComposerView {
  private fieldTop = 0;
  private draftHeight = 0;

  constructor(
    private readonly ui: Pick<Renderer, 'parts'>,
    private readonly session: Session,
    private readonly parts: ComposerParts,
  ) {}

  draw({ width, height }: Size, isActive: boolean): View {
    const status = this.statusRows(width).slice(0, Math.max(0, height - 1));
    const list = isActive ? this.listRows(width, height - status.length - 1) : [];
    this.fieldTop = status.length + list.length;
    const { rows, cursor } = this.parts.field.draw(
      { width, height: height - this.fieldTop },
      {
        prompt: '❯ ',
        promptStyle: isActive ? { bold: true } : { dim: true },
        placeholder: isActive && this.parts.sender.outbox.queued ? '↑ takes back the queued message' : undefined,
        selection: this.parts.vim?.selection,
      },
    );
    return {
      rows: this.keepHeight([...status, ...list, ...rows], height),
      cursor: isActive ? { x: cursor.x, y: this.fieldTop + cursor.y } : undefined,
    };
  }

  /** A point of the view as one of the text, if it is on the text. */
  inField({ x, y }: Point): Point | undefined {
    return y >= this.fieldTop ? { x, y: y - this.fieldTop } : undefined;
  }

  /** A pick keeps the height of the draft that it covers, so the band does not move between two clicks. */
  private keepHeight(rows: readonly Row[], height: number): readonly Row[] {
    if (this.parts.drafts.offer?.source !== 'band') this.draftHeight = rows.length;
    const length = Math.max(rows.length, Math.min(height, this.draftHeight));
    return Array.from({ length }, (_, y) => rows[y] ?? BLANK_ROW);
  }

  private statusRows(width: number): readonly Row[] {
    const { field, drafts, completion, sender } = this.parts;
    const status = {
      refusal: sender.refusal,
      running: sender.shell.running && oneLine(sender.shell.running),
      sending: sendingText(this.session.link, sender.outbox.slow),
      hint: completion.hint ?? hintText(field.editor, drafts),
    };
    if (!Object.values(status).some(Boolean)) return [];
    return this.ui.parts.draw(this.key('status'), <ComposerStatus {...status} width={width} />, width);
  }

  private listRows(width: number, room: number): readonly Row[] {
    const { completion } = this.parts;
    if (!completion.list?.entries.length || room < 1) return [];
    const { token, entries, selected } = completion.list;
    const props = { kind: token.kind, entries, selected, width, height: Math.min(LIST_ROWS, room) };
    const list = <ComposerList {...props} onPick={(index) => completion.accept(index)} />;
    return this.ui.parts.draw(this.key('list'), list, width);
  }

  private key(part: string): string {
    return `composer-${part}:${this.session.key}`;
  }
}

function sendingText(link: Link, slow: readonly OutboxMessage[]): string | undefined {
  const [first] = slow;
  if (!first) return undefined;
  const what = slow.length > 1 ? plural(slow.length, 'message') : oneLine(toLabels(first.content));
  return link.status.state === 'up' ? `Sending: ${what}` : `Kept until ${link.host || 'the server'} is back: ${what}`;
}

function hintText({ text, lastAction }: Editor, drafts: Drafts): string | undefined {
  if (lastAction?.kind === 'folding') return 'Paste it again to edit it here.';
  if (text.startsWith('!')) return "Runs in the session's folder. Claude sees the output.";
  if (!drafts.hasStashed || drafts.offer) return undefined;
  return text === '' ? 'Draft set aside. Ctrl+S brings it back.' : 'Your draft comes back after this message.';
}
