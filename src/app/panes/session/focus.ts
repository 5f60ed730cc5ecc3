// The keyboard focus within a session's pane: one value that says which part has the keyboard.

import type { QuestionView } from '../../question/question-view.tsx';
import type { CopyMode } from './transcript/copy/copy-mode.ts';

type QuestionPart = 'band' | 'strip';

/** Where keys go while no question has them. */
type Base = { readonly part: 'composer' } | { readonly part: 'transcript'; readonly copyMode: CopyMode };

/** The keyboard is given to one question, never to a part as such, so a key meant for one can't answer the next. */
export type KeyboardOwner =
  Base | { readonly part: QuestionPart; readonly question: QuestionView; readonly base: Base };

const COMPOSER: Base = { part: 'composer' };

export class KeyboardFocus {
  private current: KeyboardOwner = COMPOSER;

  get part(): KeyboardOwner['part'] {
    return this.current.part;
  }

  get isOnQuestion(): boolean {
    return 'question' in this.current;
  }

  /** The transcript's copy mode. It stays open while a question has the keyboard, and gets it back afterwards. */
  get copyMode(): CopyMode | undefined {
    const { base } = this;
    return base.part === 'transcript' ? base.copyMode : undefined;
  }

  /** The question that has the keyboard, if it is in this part. */
  questionIn(part: QuestionPart): QuestionView | undefined {
    return this.current.part === part ? this.current.question : undefined;
  }

  enterQuestion(part: QuestionPart, question: QuestionView): void {
    this.current = { part, question, base: this.base };
  }

  /** Takes the keyboard from the question in this part, or with no part from any question. */
  leaveQuestion(part?: QuestionPart): void {
    if (!part || this.current.part === part) this.current = this.base;
  }

  /** A question loses the keyboard, or it would take keys that are meant for the transcript as answers. */
  enterCopyMode(copyMode: CopyMode): void {
    this.current = { part: 'transcript', copyMode };
  }

  leaveCopyMode(): void {
    this.current = 'question' in this.current ? { ...this.current, base: COMPOSER } : COMPOSER;
  }

  private get base(): Base {
    return 'question' in this.current ? this.current.base : this.current;
  }
}
