// Draws the status under a transcript's last item.
import { BLANK_ROW, type Row } from '../../../../../screen/rows.ts';
import { LruCache } from '../../../../../screen/text/lru-cache.ts';
import { DIM, decoration } from '../../../../../screen/text/spans.ts';
import { wrapSpans, wrapText } from '../../../../../screen/text/wrap.ts';
import type { SessionState } from '../../../../../session/state.ts';
import { formatClock, oneLine } from '../../../../../text/format.ts';
import type { Session } from '../../../../model/session.ts';
import type { Feedback, Renderer } from '../../../../ui.ts';

const MAX_TASK_LENGTH = 40;

const drawn = new LruCache<string, readonly Row[]>(32);

/** What a turn is doing while no words arrive, or what to press in an empty session. */
export function statusRows(
  ui: Renderer & Feedback,
  session: Session,
  state: SessionState,
  width: number,
): readonly Row[] | undefined {
  const activity = activityOf(ui, session, state);
  if (activity) return drawn.get(`${width} ${activity}`, () => wrapSpans([decoration(`◐ ${activity}`, DIM)], width));
  if (state.page > 0 || state.items.length > 0 || state.queue.length > 0 || state.turn) return undefined;
  const keys = `/ for commands · @ for files · ! for a shell command · ${ui.hint('help')} for keys`;
  const first = state.questions.length > 0 ? 'Answer the question below first.' : 'Type a message and press Enter.';
  return drawn.get(`${width} ${first} ${keys}`, () => [
    ...wrapText(first, width),
    BLANK_ROW,
    ...wrapText(keys, width, DIM),
  ]);
}

function activityOf(ui: Renderer, session: Session, state: SessionState): string | undefined {
  const { turn, activity, stream, questions, queue } = state;
  if (activity) return activity;
  if (stream || questions.length > 0) return undefined;
  if (!turn) return queue.length > 0 ? 'Starting' : undefined;
  const clock = formatClock(ui.clock(session) - turn.startedAt);
  return [`Working ${clock}`, ...currentTask(state), 'Esc interrupts'].join(' · ');
}

function currentTask({ checklist }: SessionState): string[] {
  const index = checklist.findIndex(({ status }) => status === 'in_progress');
  const task = checklist[index];
  return task ? [`${index + 1}/${checklist.length} ${oneLine(task.subject, MAX_TASK_LENGTH)}`] : [];
}
