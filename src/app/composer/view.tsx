import { ComposerList } from '../../components/composer-list.tsx';
import { ComposerStatus, type ComposerStatusProps } from '../../components/composer-status.tsx';
import { Rows } from '../../components/rows.tsx';
import type { Row, Size, View } from '../../screen/rows.ts';
import type { Pane } from '../ui.ts';
import type { Completion } from './completion.ts';
import type { FieldLook, TextField } from './field.ts';

export interface Shown {
  readonly field: TextField;
  readonly look: FieldLook;
  readonly status: Omit<ComposerStatusProps, 'width'>;
  /** Missing while the composer does not have the keyboard. */
  readonly completion: Completion | undefined;
}

const LIST_ROWS = 8;

/**
 * The status lines, the completion list and the text, each its own part so that a key draws only the text again.
 * The text comes last, so the caret stays where it is when the others come and go.
 */
export function drawComposer(pane: Pane, size: Size, shown: Shown): Required<View> & { readonly fieldTop: number } {
  const key = `composer:${pane.session.key}`;
  const { parts } = pane.ui;
  const { width, height } = size;
  const above: Row[] = [];
  if (Object.values(shown.status).some(Boolean)) {
    const status = parts.draw(`${key}:status`, <ComposerStatus {...shown.status} width={width} />, width);
    above.push(...status.slice(0, Math.max(0, height - 1)));
  }
  const { completion } = shown;
  const listHeight = Math.min(LIST_ROWS, height - above.length - 1);
  if (completion?.list?.entries.length && listHeight > 0) {
    const { token, entries, selected } = completion.list;
    const props = { kind: token.kind, entries, selected, width, height: listHeight };
    above.push(...parts.draw(`${key}:list`, <ComposerList {...props} onPick={(at) => completion.accept(at)} />, width));
  }
  const { rows, cursor } = shown.field.draw({ width, height: height - above.length }, shown.look);
  return {
    rows: [...above, ...parts.draw(key, <Rows rows={rows} />, width)],
    cursor: { x: cursor.x, y: above.length + cursor.y },
    fieldTop: above.length,
  };
}
