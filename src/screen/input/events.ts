// Input events: keys, pastes, the mouse and focus.
import type { Point } from '../rows.ts';

/**
 * One key press. A printable key is named by its character (`a`, `A`, `%`), any other by a word: `enter`, `tab`,
 * `escape`, `space`, `backspace`, `delete`, `insert`, `up`, `down`, `left`, `right`, `home`, `end`, `pageup`,
 * `pagedown`, `f1`. Modifiers come first, in the order `ctrl+alt+shift+`.
 */
export interface KeyInput {
  readonly type: 'key';
  readonly name: string;
  /** What the key types, if anything. */
  readonly text?: string;
  /** Set when this may be the auto-repeat of a held key: the time at which that key went down. */
  readonly heldSince?: number;
}

/** A whole bracketed paste, with `\n` for line ends. */
export interface PasteInput {
  readonly type: 'paste';
  readonly text: string;
}

/** The left button or the wheel, at a zero-based cell. */
export interface MouseInput extends Point {
  readonly type: 'mouse';
  readonly action: 'press' | 'drag' | 'release' | 'wheel-up' | 'wheel-down';
}

export interface FocusInput {
  readonly type: 'focus';
  readonly focused: boolean;
}

export type TypedInput = KeyInput | PasteInput;
export type Input = TypedInput | MouseInput | FocusInput;
