// Follows a run or a task from the item that launched it: its state, its clock, and how often it is drawn.
import type { Item, ToolItem } from '../../session/items.ts';
import { findTool } from '../../session/items.ts';
import type { Run } from '../../workflow/types.ts';
import type { ItemRef, Session } from '../model/session.ts';
import type { Dialogs, Feedback, Navigation, Renderer, TerminalAccess } from '../ui.ts';

/** What the cards and the pages of runs and tasks need. */
export type WorkflowUi = Renderer & Feedback & Dialogs & Navigation & Pick<TerminalAccess, 'copy'>;

type Timed = Pick<Run, 'haltedAt'>;

/** Claude Code writes its files a moment after it says that something has ended. */
const WRITE_DELAY_MS = 2000;

export const itemRef = (session: Session, { page, id }: Pick<Item, 'page' | 'id'>): ItemRef => ({ session, page, id });

/** The item as a request names it. */
export const paramsOf = ({ page, id }: ItemRef): { page: number; id: string } => ({ page, id });

/** Nothing until the session is watched and the page has come. */
export const itemAt = ({ session, page, id }: ItemRef): ToolItem | undefined =>
  findTool(session.state?.items, id) ?? findTool(session.page(page), id);

export function goToCard(ui: Navigation, { session, page, id }: ItemRef): void {
  ui.show(session, { page, itemId: id });
}

/** The time to draw something at. The clock is read only while it runs, since reading it keeps frames coming. */
export const timeFor = (ui: Renderer, session: Session, { haltedAt }: Timed): number => haltedAt ?? ui.clock(session);

/** Changes each second for as long as a thing's files may. */
export function pollTick(ui: Renderer, session: Session, { haltedAt }: Timed): number {
  const isFinal = haltedAt !== undefined && session.link.now() - haltedAt > WRITE_DELAY_MS;
  return isFinal ? 0 : ui.clock(session);
}

const REDRAW_EVERY_MS = 250;

/** Holds a busy run still between redraws, so that what it costs to draw doesn't grow with its updates. */
export class ThrottledRun {
  private shown: Run | undefined;
  private holding: NodeJS.Timeout | undefined;

  constructor(private readonly ui: Pick<Renderer, 'redraw'>) {}

  /** A change of status is never held back. */
  take(latest: Run): Run {
    if (this.shown === latest) return latest;
    if (this.holding && this.shown?.status === latest.status && this.shown.taskId === latest.taskId) return this.shown;
    this.shown = latest;
    this.holding ??= setTimeout(() => {
      this.holding = undefined;
      this.ui.redraw();
    }, REDRAW_EVERY_MS).unref();
    return latest;
  }
}
