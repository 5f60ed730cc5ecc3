// The history picker, which searches past conversations and closed sessions, and resumes one.
import PQueue from 'p-queue';
import type { Link } from '../../link/link.ts';
import { BLANK_ROW, type Row } from '../../screen/rows.ts';
import { DIM } from '../../screen/text/spans.ts';
import { wrapSpans, wrapText } from '../../screen/text/wrap.ts';
import type { Result } from '../../server/contract.ts';
import type { CommandContext } from '../commands/command.ts';
import { currentFolder, startSession } from '../commands/new-session.ts';
import { addWindow } from '../layout/workspace.ts';
import type { PickerEntry } from '../overlays/overlays.ts';

type HistoryRow = Result<'history'>['rows'][number];
type Excerpt = Result<'lastExcerpts'>[number];

const PREVIEW_ROWS_EACH = 2;

/** Lists the history of the machine in view. */
export async function openHistory(ui: CommandContext, query: string): Promise<void> {
  const { link, cwd } = currentFolder(ui);
  const near = ui.focusedSession && cwd;
  const search = new HistorySearch((typed) => link.call('history', { query: typed, near }));
  const entriesOf = (rows: readonly HistoryRow[]): PickerEntry<HistoryRow>[] =>
    rows.map((row) => entryOf(ui, link, row));
  const chosen = await ui.pick<HistoryRow>({
    title: link.host ? `History on ${link.host}` : 'History',
    query,
    entries: (typed, showSoFar) => search.find(typed, (rows) => showSoFar(entriesOf(rows))).then(entriesOf),
    empty: 'No conversation or closed session matches. Esc goes back.',
    preview: (row, width) => previewRows(link, row, width),
  });
  search.stop();
  if (chosen) await open(ui, link, chosen);
}

function entryOf(ui: CommandContext, link: Link, row: HistoryRow): PickerEntry<HistoryRow> {
  const state = row.open ? 'open' : row.isExternal ? 'open elsewhere' : row.closed && 'closed';
  const earlier = row.earlier && `+${row.earlier} earlier: type rewind`;
  const note = [formatAge(link.now() - row.at), state, earlier, ui.hosts.folderLabel(link, row.cwd)]
    .filter(Boolean)
    .join(' · ');
  return { value: row, label: row.title, note };
}

/** What the search found comes first, then the command and the latest words, since a short screen cuts the preview from below. */
async function previewRows(
  link: Link,
  { conversation, closed, matchedWord, command }: HistoryRow,
  width: number,
): Promise<Row[]> {
  const [found, excerpts] = await Promise.all([
    conversation && matchedWord ? link.call('excerptWith', { conversation, word: matchedWord }) : undefined,
    link.call('lastExcerpts', { conversation, closed }),
  ]);
  const starts = excerpts.flatMap(({ isUsers }, index) => (isUsers || index === 0 ? [index] : []));
  const exchanges = starts.map((start, index) => excerpts.slice(start, starts[index + 1])).toReversed();
  const latest = exchanges.flat().flatMap((excerpt) => excerptRows(excerpt, width));
  const parts = [found && excerptRows(found, width), command && wrapText(command, width, DIM), latest];
  return parts.flatMap((rows) => (rows ? [BLANK_ROW, ...rows] : [])).slice(1);
}

function excerptRows({ isUsers, text }: Excerpt, width: number): Row[] {
  const prefixes = { first: [{ text: isUsers ? '❯ ' : '  ', style: DIM }], rest: [{ text: '  ' }] };
  return wrapSpans([{ text, style: isUsers ? undefined : DIM }], width, prefixes).slice(0, PREVIEW_ROWS_EACH);
}

async function open(
  ui: CommandContext,
  link: Link,
  { conversation, closed, open: openId, isExternal }: HistoryRow,
): Promise<void> {
  const holder = openId ? ui.hosts.on(link, openId) : undefined;
  if (holder) return void ui.show(holder);
  if (isExternal && !(await wantsCopy(ui))) return;
  const reopened = closed && !isExternal && ui.hosts.adopt(link, await link.call('reopen', { id: closed }));
  if (ui.panes.focused) ui.windows.change(addWindow);
  if (reopened) ui.show(reopened);
  else
    await startSession(ui, { link, cwd: '.' }, { resume: conversation ?? undefined, fork: isExternal, cwd: undefined });
}

async function wantsCopy(ui: CommandContext): Promise<boolean> {
  const answer = await ui.choose({
    title: 'Another Claude Code has this conversation open',
    choices: [
      { key: 'f', head: 'Go on in a fork', tail: 'the other one is left as it is' },
      { key: 'n', head: 'Cancel' },
    ],
  });
  return answer?.keys[0] === 'f';
}

type History = Result<'history'>;
type Rows = History['rows'];

/** A search may go through thousands of files, in several requests. One runs at a time, and only for the latest query. */
export class HistorySearch {
  private latest: object | undefined;
  private readonly queue = new PQueue({ concurrency: 1 });

  constructor(private readonly request: (query: string) => Promise<History>) {}

  find(query: string, showSoFar: (rows: Rows) => void): Promise<Rows> {
    const search = {};
    const run = async (): Promise<Rows> => {
      // The keys of one read from the terminal make one search.
      await Promise.resolve();
      for (let shown: number | undefined; this.latest === search; ) {
        const { rows, isWhole } = await this.request(query);
        if (isWhole) return rows;
        if (rows.length !== shown) showSoFar(rows);
        shown = rows.length;
      }
      return [];
    };
    this.latest = search;
    return this.queue.add(run);
  }

  stop(): void {
    this.latest = undefined;
  }
}

const UNITS = [
  ['y', 365 * 86_400_000],
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['m', 60_000],
] as const;

/** `just now`, `5m ago`, `3d ago`. */
export function formatAge(milliseconds: number): string {
  const [unit, length] = UNITS.find(([, each]) => milliseconds >= each) ?? [];
  return length ? `${Math.floor(milliseconds / length)}${unit} ago` : 'just now';
}
