import type { TypedInput } from '../../../screen/input/events.ts';
import type { Session } from '../../model/session.ts';
import type { Pane, Ui } from '../../ui.ts';
import { Band } from './band.ts';
import { Composer } from './composer/composer.ts';
import { Strip } from './strip.tsx';
import { Transcript } from './transcript/transcript.ts';

export class SessionPane implements Pane {
  readonly transcript: Transcript;
  readonly band: Band;
  readonly strip: Strip;
  readonly composer: Composer;

  constructor(
    readonly ui: Ui,
    readonly session: Session,
  ) {
    this.transcript = new Transcript(this);
    this.composer = new Composer(this);
    this.band = new Band(this);
    this.strip = new Strip(this);
  }
}

/** Returns whether any part used the input. */
export function offerInput({ strip, band, transcript, composer }: Pane, input: TypedInput): boolean {
  // In copy mode Tab and Enter are the transcript's, and must not reach a question that the user has not gone to.
  const isBrowsing = transcript.hasKeyboard && !band.hasKeyboard && !strip.hasKeyboard;
  return (isBrowsing ? [transcript] : [strip, band, transcript, composer]).some((part) => part.handle(input));
}
