// A session's pane. From the top: its transcript, the strip, the band, the composer and the user's status line.

import type { TitleInfo } from '../../../components/pane-title.tsx';
import type { TypedInput } from '../../../screen/input/events.ts';
import { parseLine } from '../../../screen/parts/parse.ts';
import type { Point, Rect, Row, Size, View } from '../../../screen/rows.ts';
import type { Meters, PermissionMode, SessionState } from '../../../session/state.ts';
import { formatClock, formatCount, shortModel } from '../../../text/format.ts';
import { memo } from '../../frame/cache.ts';
import type { Drawing, Region } from '../../frame/region.ts';
import { cursorIn, ruleRows } from '../../frame/region.ts';
import { type Session, sessionLabel } from '../../model/session.ts';
import type { Feedback, Renderer, Ui } from '../../ui.ts';
import type { Pane, PaneFocus } from '../pane.ts';
import { TITLE_HEIGHT } from '../pane.ts';
import { Band } from './band.ts';
import { Composer } from './composer/composer.ts';
import type { KeyboardOwner } from './focus.ts';
import { KeyboardFocus } from './focus.ts';
import { SideQuestions } from './side-questions.ts';
import { Strip } from './strip.tsx';
import { Transcript } from './transcript/transcript.ts';

/** A long draft leaves most of the pane to the conversation. */
const COMPOSER_SHARE = 0.5;
/** A question may take the whole of a slot up to this height, and leaves some transcript showing in a taller one. */
const TRANSCRIPT_MINIMUM = { fromHeight: 16, rows: 3 };
const STATUS_LINE_FROM_HEIGHT = 12;

export const MODE_NAMES: Readonly<Record<PermissionMode, string>> = {
  default: 'asks first',
  acceptEdits: 'accepts edits',
  plan: 'plan mode',
  auto: 'auto mode',
  dontAsk: 'never asks',
  bypassPermissions: 'bypasses permissions',
};

/** What this client holds for one session, for as long as the session is open. */
export class SessionPane implements Pane {
  readonly focus = new KeyboardFocus();
  readonly transcript: Transcript;
  readonly strip: Strip;
  readonly band: Band;
  readonly composer: Composer;
  readonly sideQuestions: SideQuestions;
  /** When Esc last had nothing to interrupt. A second one soon after it rewinds. */
  idleEscapeAt = 0;
  private unwatch: (() => void) | undefined;
  private readonly statusLineRows = memo(statusLineRows);

  constructor(
    private readonly ui: Ui,
    readonly session: Session,
  ) {
    this.composer = new Composer(ui, session, () => this.transcript.toBottom());
    this.transcript = new Transcript(ui, session, this.focus, (message) => this.composer.takeBack(message));
    this.band = new Band(ui, session, this.focus, this.composer);
    this.strip = new Strip(ui, session, this.focus, this.composer);
    this.sideQuestions = new SideQuestions(ui, session);
  }

  get hasDraft(): boolean {
    return this.composer.hasOwnText;
  }

  title(): TitleInfo {
    return titleOf(this.ui, this.session);
  }

  update(_rect: Rect, focus: PaneFocus): void {
    if (focus !== 'keyboard') this.focus.leaveQuestion();
    this.followQuestions();
    this.transcript.update();
  }

  /** From the bottom up, each part takes what it needs, and the transcript has the rest. */
  draw(rect: Rect, paneFocus: PaneFocus): Drawing {
    const { session, focus, composer, band, strip, transcript } = this;
    const { width } = rect;
    const slotHeight = rect.height + TITLE_HEIGHT;
    const isActive = paneFocus === 'keyboard';
    const regions: Region[] = [];
    let cursor: Point | undefined;
    let room = rect.height;
    const stack = (name: string, view: View, hooks?: Pick<Region, 'mouse' | 'echo' | 'prepare'>): void => {
      const height = Math.min(room, view.rows.length);
      if (height === 0) return;
      room -= height;
      const area = { x: rect.x, y: rect.y + room, width, height };
      regions.push({ ...area, name, rows: view.rows, ...hooks });
      cursor = cursorIn(area, view) ?? cursor;
    };
    const free = (spared = 0): Size => ({ width, height: Math.max(0, room - spared) });

    if (slotHeight >= STATUS_LINE_FROM_HEIGHT)
      stack('status-line', { rows: this.statusLineRows(session.state?.statusLine) });

    const share = session.summary.questions.length > 0 ? COMPOSER_SHARE / 2 : COMPOSER_SHARE;
    const composerSize = { width, height: Math.max(1, Math.floor(slotHeight * share)) };
    const drawComposer = (): View => composer.draw(composerSize, isActive && !focus.isOnQuestion);
    const echo = isActive && focus.part === 'composer' ? drawComposer : undefined;
    stack('composer', drawComposer(), { mouse: this.mouseFor('composer'), echo });
    if (room > 1) stack('rule', { rows: ruleRows(width, isActive ? composer.vim?.label : undefined) });

    const spared = slotHeight > TRANSCRIPT_MINIMUM.fromHeight ? TRANSCRIPT_MINIMUM.rows : 0;
    stack('band', band.draw(free(spared)), { mouse: this.mouseFor('band') });
    stack('strip', strip.draw(free(spared)), { mouse: this.mouseFor('strip') });

    const rest = free();
    const drawTranscript = (): View => transcript.draw(rest, isActive && focus.part === 'transcript');
    stack('transcript', drawTranscript(), { mouse: this.mouseFor('transcript'), prepare: drawTranscript });
    return { regions, cursor };
  }

  /** Offers the input to each part in turn. One that lacks the keyboard takes only its own keys, such as Tab or PgUp. */
  handle(input: TypedInput): boolean {
    const { strip, band, transcript, composer } = this;
    this.followQuestions();
    // In copy mode Tab and Enter are the transcript's, and must not reach a question that the user has not gone to.
    if (this.focus.part === 'transcript') return transcript.handle(input);
    return [strip, band, transcript, composer].some((part) => part.handle(input));
  }

  type(inputs: readonly TypedInput[]): void {
    this.composer.type(inputs);
  }

  /** Gives the keyboard to the session's own question, or else to a sub-thread's. Returns whether there is one. */
  goToQuestion(): boolean {
    return this.band.takeKeyboard() || this.strip.takeKeyboard();
  }

  /** Only the sessions in view are watched. Whoever comes back may have forgotten that a question had the keyboard. */
  setVisible(isVisible: boolean): void {
    if (!isVisible) this.focus.leaveQuestion();
    this.unwatch?.();
    this.unwatch = isVisible ? this.session.watch() : undefined;
  }

  dispose(): Promise<void> {
    this.transcript.dispose();
    return this.composer.flush();
  }

  private followQuestions(): void {
    this.band.update();
    this.strip.update();
  }

  /** A press on any other part takes the keyboard from a question. */
  private mouseFor(part: KeyboardOwner['part']): Region['mouse'] {
    return (input) => {
      if (input.action === 'press' && this.focus.part !== part) this.focus.leaveQuestion();
      return this[part].mouse(input);
    };
  }
}

function titleOf(ui: Renderer & Feedback, session: Session): TitleInfo {
  const { summary, state, link } = session;
  const meters = state?.meters;
  const isUp = link.status.state === 'up';
  const since = isUp && summary.status === 'working' && !summary.isSilent ? state?.turn?.startedAt : undefined;
  return {
    name: sessionLabel(session),
    model: [meters?.model && shortModel(meters.model), summary.info.effort, meters?.isFast && 'fast']
      .filter(Boolean)
      .join(' '),
    mode: meters?.mode && MODE_NAMES[meters.mode],
    isModeRisky: meters?.mode === 'bypassPermissions',
    context: meters && contextText(meters),
    cost: meters?.cost ? `$${meters.cost.toFixed(2)}` : undefined,
    // Only its kind: the account's address is no thing to keep on a screen.
    credential: meters?.credential?.replace(/ \(.*/, ''),
    status: summary.status,
    clock: since === undefined ? undefined : formatClock(ui.clock(session) - since),
    warning: isUp ? (summary.isSilent ? `silent, ${ui.hint('restart')}` : undefined) : 'offline',
  };
}

/** The size of the window is known only once a turn has ended. */
function contextText({ contextTokens, contextWindow }: Meters): string | undefined {
  if (!contextTokens) return undefined;
  return contextWindow ? `${Math.ceil((100 * contextTokens) / contextWindow)}%` : formatCount(contextTokens);
}

/** The user's own status line, in as much of its colour as the terminal's 16 can show. */
function statusLineRows(lines: SessionState['statusLine']): readonly Row[] {
  return (lines ?? []).map((runs) => ({
    spans: parseLine(runs.map(({ sgr, text }) => `\x1b[${sgr}m${text}`).join('')),
  }));
}
