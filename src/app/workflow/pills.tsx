// The pills on the bottom line, and which run the keys act on: the last shown, the newest in flight, or the newest.
import { PillBar, pillSpans } from '../../components/workflow/pill-bar.tsx';
import { BLANK_ROW, type Row } from '../../screen/rows.ts';
import { spansText } from '../../screen/text/spans.ts';
import type { Item } from '../../session/items.ts';
import { Refusal } from '../../system/refusal.ts';
import type { Pill } from '../../workflow/types.ts';
import { memo } from '../frame/cache.ts';
import type { ItemRef, Session } from '../model/session.ts';
import type { Navigation } from '../ui.ts';
import type { WorkflowUi } from './item-ref.ts';
import { goToCard, itemRef } from './item-ref.ts';

/** The runs in flight in every session, and at the same positions where their cards are. */
export const inFlight = memo((sessions: readonly Session[]): { pills: readonly Pill[]; refs: readonly ItemRef[] } => ({
  pills: sessions.flatMap(({ summary }) => summary.pills),
  refs: sessions.flatMap((session) => session.summary.pills.map((pill) => itemRef(session, pill))),
}));

export function pillRow(ui: WorkflowUi, width: number): Row {
  const { pills, refs } = inFlight(ui.hosts.sessions);
  if (pills.length === 0) return BLANK_ROW;
  const bar = (
    <PillBar
      {...{ pills, width }}
      onPill={(position) => showRun(ui, refs[position])}
      onMore={() => ui.attempt(pickPill(ui))}
    />
  );
  return ui.parts.draw('pills', bar, width)[0] ?? BLANK_ROW;
}

export async function pickPill(ui: WorkflowUi): Promise<void> {
  const { pills, refs } = inFlight(ui.hosts.sessions);
  const entries = pills.map((pill, position) => {
    const [mark, ...words] = pillSpans(pill);
    return { value: refs[position], mark, label: spansText(words), note: refs[position]?.session.name };
  });
  showRun(ui, await ui.pick({ title: 'Runs in flight', entries, empty: 'No workflow is running.' }));
}

export function goToNextPill(ui: WorkflowUi): void {
  const { refs } = inFlight(ui.hosts.sessions);
  if (refs.length === 0) throw new Refusal(`No workflow is running. ${ui.hint('runs')} lists earlier runs.`);
  const last = ui.lastShownRun;
  const position = refs.findIndex(({ session, id }) => session === last?.session && id === last.id);
  showRun(ui, refs[(position + 1) % refs.length]);
}

function showRun(ui: Navigation, ref: ItemRef | undefined): void {
  if (!ref) return;
  ui.lastShownRun = ref;
  goToCard(ui, ref);
}

/** The run whose pill was last used, if it is in this session. */
function lastShownIn(ui: Navigation, session: Session): ItemRef | undefined {
  const ref = ui.lastShownRun;
  return ref?.session === session && session.summary.pills.some(({ id }) => id === ref.id) ? ref : undefined;
}

export async function latestRun(ui: Navigation, session: Session): Promise<ItemRef | undefined> {
  const page = session.state?.runPages.at(-1);
  const known = latestLoaded(ui, session);
  return known || page === undefined ? known : lastRunIn(session, await session.call('page', { page }));
}

/** For a card that is being drawn, whose page has come. */
export const isLatestRun = (ui: Navigation, { session, id }: ItemRef): boolean => latestLoaded(ui, session)?.id === id;

function latestLoaded(ui: Navigation, session: Session): ItemRef | undefined {
  const pill = session.summary.pills.at(-1);
  if (pill) return lastShownIn(ui, session) ?? itemRef(session, pill);
  const page = session.state?.runPages.at(-1);
  return page === undefined ? undefined : lastRunIn(session, session.page(page));
}

function lastRunIn(session: Session, items: readonly Item[] | undefined): ItemRef | undefined {
  const item = items?.findLast((each) => each.kind === 'tool' && each.run);
  return item && itemRef(session, item);
}
