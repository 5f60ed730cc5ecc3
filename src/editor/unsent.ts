import type { Content } from './content.ts';
import type { Draft } from './editor.ts';

/** The server takes an id once, so the same message can be sent again after any break. */
export interface Outgoing {
  readonly id: string;
  readonly content: Content;
  /** The id of the gate that was on the screen when the user began to write it. */
  readonly seenGate?: string | null;
}

/** What the user has written to one session and that session has not yet accepted. */
export interface Unsent {
  readonly drafts: readonly Draft[];
  readonly outbox: readonly Outgoing[];
}
