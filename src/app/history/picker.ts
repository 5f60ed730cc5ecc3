import type { Link } from '../../link/link.ts';
import type { Row } from '../../screen/rows.ts';
import { DIM } from '../../screen/text/spans.ts';
import { wrapSpans } from '../../screen/text/wrap.ts';
import type { Result } from '../../server/contract.ts';
import { placeInView, startSession } from '../commands/starting.ts';
import { addWindow } from '../layout/workspace.ts';
import { folderLabel } from '../model/labels.ts';
import type { PickerEntry, Ui } from '../ui.ts';
import { formatAge } from './age.ts';

type Recalled = Result<'history'>[number];

const PREVIEW_ROWS_EACH = 2;

/** Lists the history of the machine in view. */
export async function openHistory(ui: Ui, query: string): Promise<void> {
  const { link, cwd } = placeInView(ui);
  const near = ui.focused && cwd;
  const search = latestOnly((typed) => link.call('history', { query: typed, near }));
  const chosen = await ui.pick<Recalled>({
    title: link.host ? `History on ${link.host}` : 'History',
    query,
    entries: async (typed) => (await search(typed)).map((row) => entryOf(link, row)),
    empty: 'No conversation or closed session matches. Esc goes back.',
    preview: (row, width) => previewRows(link, row, width),
  });
  if (chosen) await open(ui, link, chosen);
}

/** A search may go through thousands of files. One runs at a time, and those that were typed past are left out. */
function latestOnly(search: (query: string) => Promise<Recalled[]>): typeof search {
  let latest = '';
  let running: Promise<Recalled[]> = Promise.resolve([]);
  return (query) => {
    latest = query;
    const run = (): Promise<Recalled[]> | [] => (latest === query ? search(query) : []);
    running = running.then(run, run);
    return running;
  };
}

function entryOf(link: Link, row: Recalled): PickerEntry<Recalled> {
  const state = row.open ? 'open' : row.isOpenOutside ? 'open elsewhere' : row.closed && 'closed';
  const note = [formatAge(link.now() - row.at), state, folderLabel(link, row.cwd)].filter(Boolean).join(' · ');
  return { value: row, label: row.title, note };
}

/** The latest words come first, since a short screen cuts the preview from below. */
async function previewRows(link: Link, { conversation, closed }: Recalled, width: number): Promise<Row[]> {
  const remarks = await link.call('lastRemarks', { conversation, closed });
  const starts = remarks.flatMap(({ isUsers }, index) => (isUsers || index === 0 ? [index] : []));
  const exchanges = starts.map((start, index) => remarks.slice(start, starts[index + 1])).toReversed();
  return exchanges.flat().flatMap(({ isUsers, text }) => {
    const prefixes = { first: [{ text: isUsers ? '❯ ' : '  ', style: DIM }], rest: [{ text: '  ' }] };
    return wrapSpans([{ text, style: isUsers ? undefined : DIM }], width, prefixes).slice(0, PREVIEW_ROWS_EACH);
  });
}

async function open(
  ui: Ui,
  link: Link,
  { conversation, closed, open: openId, isOpenOutside }: Recalled,
): Promise<void> {
  const holder = openId ? ui.hosts.on(link, openId) : undefined;
  if (holder) return void ui.show(holder);
  if (isOpenOutside && !(await wantsCopy(ui))) return;
  const reopened = closed && !isOpenOutside && ui.hosts.adopt(link, await link.call('reopen', { id: closed }));
  if (ui.focused) ui.windows.change(addWindow);
  if (reopened) ui.show(reopened);
  else
    await startSession(
      ui,
      { link, cwd: '.' },
      { resume: conversation ?? undefined, fork: isOpenOutside, cwd: undefined },
    );
}

async function wantsCopy(ui: Ui): Promise<boolean> {
  const answer = await ui.choose({
    title: 'Another Claude Code has this conversation open',
    choices: [
      { key: 'f', head: 'Go on in a fork', tail: 'the other one is left as it is' },
      { key: 'n', head: 'Cancel' },
    ],
  });
  return answer?.keys[0] === 'f';
}
