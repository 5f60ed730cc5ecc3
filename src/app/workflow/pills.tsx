import { PillBar, pillSpans } from '../../components/workflow/pill-bar.tsx';
import { BLANK_ROW, type Row } from '../../screen/rows.ts';
import { spansText } from '../../screen/text/spans.ts';
import { Refusal } from '../../system/refusal.ts';
import type { Pill } from '../../workflow/types.ts';
import type { Session } from '../model/session.ts';
import type { Ui } from '../ui.ts';
import { memo } from './memo.ts';
import { goToCard, type Place, placeOf } from './place.ts';

/** The runs in flight in every session, and at the same positions where their cards are. */
export const inFlight = memo((sessions: readonly Session[]): { pills: readonly Pill[]; places: readonly Place[] } => ({
  pills: sessions.flatMap(({ summary }) => summary.pills),
  places: sessions.flatMap((session) => session.summary.pills.map((pill) => placeOf(session, pill))),
}));

export function pillRow(ui: Ui, width: number): Row {
  const { pills, places } = inFlight(ui.hosts.sessions);
  if (pills.length === 0) return BLANK_ROW;
  const bar = (
    <PillBar
      {...{ pills, width }}
      onPill={(position) => visit(ui, places[position])}
      onMore={() => ui.attempt(pickPill(ui))}
    />
  );
  return ui.parts.draw('pills', bar, width)[0] ?? BLANK_ROW;
}

export async function pickPill(ui: Ui): Promise<void> {
  const { pills, places } = inFlight(ui.hosts.sessions);
  const entries = pills.map((pill, position) => {
    const [mark, ...words] = pillSpans(pill);
    return { value: places[position], mark, label: spansText(words), note: places[position]?.session.name };
  });
  visit(ui, await ui.pick({ title: 'Runs in flight', entries, empty: 'No workflow is running.' }));
}

const lastVisited = new WeakMap<Ui, Place>();

export function goToNextPill(ui: Ui): void {
  const { places } = inFlight(ui.hosts.sessions);
  if (places.length === 0) throw new Refusal(`No workflow is running. ${ui.hint('runs')} lists earlier runs.`);
  const last = lastVisited.get(ui);
  const position = places.findIndex(({ session, id }) => session === last?.session && id === last.id);
  visit(ui, places[(position + 1) % places.length]);
}

function visit(ui: Ui, place: Place | undefined): void {
  if (!place) return;
  lastVisited.set(ui, place);
  goToCard(ui, place);
}

/** The run whose pill was last used, if it is in this session. */
export function visitedIn(ui: Ui, session: Session): Place | undefined {
  const place = lastVisited.get(ui);
  return place?.session === session && session.summary.pills.some(({ id }) => id === place.id) ? place : undefined;
}
