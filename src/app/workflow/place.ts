import type { Item, ToolItem } from '../../session/items.ts';
import { findTool } from '../../session/items.ts';
import type { Run } from '../../workflow/types.ts';
import type { Session } from '../model/session.ts';
import type { Ui } from '../ui.ts';

/** Where the tool call that launched a run or a task stands. */
export interface Place {
  readonly session: Session;
  readonly page: number;
  readonly id: string;
}

type Timed = Pick<Run, 'haltedAt'>;

/** Claude Code writes its files a moment after it says that something has ended. */
const SETTLING_MS = 2000;

export const placeOf = (session: Session, { page, id }: Pick<Item, 'page' | 'id'>): Place => ({ session, page, id });

/** The place as a request names it. */
export const address = ({ page, id }: Place): { page: number; id: string } => ({ page, id });

/** Nothing until the session is watched and the page has come. */
export const itemAt = ({ session, page, id }: Place): ToolItem | undefined =>
  findTool(session.state?.items, id) ?? findTool(session.page(page), id);

export function goToCard(ui: Ui, { session, page, id }: Place): void {
  ui.show(session).transcript.reveal(page, id);
}

/** The time to draw something at. The clock is read only while it runs, since reading it keeps frames coming. */
export const timeFor = (ui: Ui, session: Session, { haltedAt }: Timed): number => haltedAt ?? ui.clock(session);

/** Changes each second for as long as a thing's files may. */
export function pulseOf(ui: Ui, session: Session, { haltedAt }: Timed): number {
  const isSettled = haltedAt !== undefined && session.link.now() - haltedAt > SETTLING_MS;
  return isSettled ? 0 : ui.clock(session);
}
