// The composer's input history, for Up, Down and Ctrl+R.
import PQueue from 'p-queue';
import { type Content, imagesOf, toLabels, toText } from '../../../../editor/content.ts';
import type { Vertical } from '../../../../editor/keys.ts';
import { wrapText } from '../../../../screen/text/wrap.ts';
import { oneLine } from '../../../../text/format.ts';
import { printable } from '../../../../text/printable.ts';
import type { Session } from '../../../model/session.ts';
import type { Dialogs, Navigation } from '../../../ui.ts';
import type { Drafts } from './drafts.ts';

const MAX_ENTRIES = 500;
/** The history is stored whole with each message, so it is kept small. */
const STORED_CHARACTERS = { each: 20_000, all: 200_000 };
/** Entries too bulky to store are still recalled for this many messages. */
const OWN_ENTRIES = 20;

/** What was sent from a folder, newest first, with this pane's own messages in front. */
export class InputHistory {
  private own: readonly Content[] = [];
  private stored: readonly Content[] = [];
  private readonly writes = new PQueue({ concurrency: 1 });
  private browsing: { readonly entries: readonly Content[]; readonly index: number } | undefined;

  constructor(
    private readonly ui: Pick<Navigation, 'hosts'> & Pick<Dialogs, 'pick'>,
    private readonly session: Session,
    private readonly drafts: Drafts,
  ) {}

  async load(): Promise<void> {
    this.stored = ((await this.ui.hosts.local.call('getClientData', { key: this.key })) as Content[] | null) ?? [];
  }

  /** For this client only. What was cleared and never sent may be a secret pasted by mistake. */
  remember(content: Content): void {
    this.own = [content, ...this.own].slice(0, OWN_ENTRIES);
  }

  /** Reads before it writes, since other panes and clients add to the same history. */
  async add(content: Content): Promise<void> {
    this.remember(content);
    if (imagesOf(content).length > 0 || toText(content).length > STORED_CHARACTERS.each) return;
    await this.writes.add(async () => {
      await this.load();
      this.stored = withinLimits(distinct([content, ...this.stored]));
      await this.ui.hosts.local.call('setClientData', { key: this.key, value: this.stored });
    });
  }

  /** Shows the entry before or after the one in the field, and the draft again after the newest. */
  step(direction: Vertical): boolean {
    const current = this.drafts.offer?.source === 'history' ? this.browsing : undefined;
    if (!current && direction === 'down') return false;
    const entries = current?.entries ?? this.entries;
    const index = (current?.index ?? -1) + (direction === 'up' ? 1 : -1);
    if (index < 0) this.drafts.withdraw('history');
    else this.recall(entries, index);
    return entries.length > 0;
  }

  async search(): Promise<void> {
    const { entries } = this;
    const picked = await this.ui.pick({
      title: 'Messages sent from this folder',
      empty: 'Nothing has been sent from this folder yet.',
      entries: entries.map((value) => ({ value, label: printable(oneLine(toLabels(value))) })),
      preview: async (entry, width) => wrapText(printable(toLabels(entry)), width),
    });
    if (picked) this.recall(entries, entries.indexOf(picked));
  }

  private recall(entries: readonly Content[], index: number): void {
    const content = entries[index];
    if (!content) return;
    this.browsing = { entries, index };
    this.drafts.show({ source: 'history', content });
  }

  private get entries(): Content[] {
    return distinct([...this.own, ...this.stored]);
  }

  private get key(): string {
    const { link, summary } = this.session;
    return `history:${link.host}:${summary.info.cwd}`;
  }
}

function distinct(entries: readonly Content[]): Content[] {
  const seen = new Set<string>();
  return entries.filter((entry) => seen.size < seen.add(toText(entry)).size);
}

function withinLimits(entries: readonly Content[]): Content[] {
  let characters = 0;
  return entries.slice(0, MAX_ENTRIES).filter((entry) => {
    characters += toText(entry).length;
    return characters <= STORED_CHARACTERS.all;
  });
}
