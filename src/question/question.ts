// The types of a question and its answer.

/** Something to read: what a tool call does, or what a question is about. */
export type Detail =
  | { readonly kind: 'text' | 'markdown'; readonly text: string }
  | { readonly kind: 'code'; readonly text: string; readonly language?: string }
  | {
      readonly kind: 'diff';
      readonly path: string;
      readonly before: string;
      readonly after: string;
      readonly hunks?: readonly Hunk[];
    };

/** A changed stretch of a file, as in a unified diff: each line starts with a space, `-` or `+`. */
export interface Hunk {
  readonly oldStart: number;
  readonly newStart: number;
  readonly lines: readonly string[];
}

/** A row that can be pressed, drawn as `head — tail · cue · holder` over its detail. */
export interface Choice {
  readonly key: string;
  /** The row's name as an answer, where the key alone would say little. */
  readonly word?: string;
  readonly head: string;
  readonly tail?: string;
  readonly cue?: string;
  readonly holder?: string;
  readonly detail?: string;
  readonly struck?: boolean;
  readonly recommended?: boolean;
  /** What a bare `allow` or `deny` means, from the command line or a strip. */
  readonly verdict?: 'allow' | 'deny';
  /** The row takes text as well: a reason, an edit or a free answer. */
  readonly input?: { readonly prompt: string; readonly initial?: string; readonly required?: boolean };
}

/** A row that only a typed message can answer. */
export interface TypedRow {
  readonly label: string;
  readonly description: string;
  readonly detail?: string;
}

export interface Step {
  readonly title: string;
  /** Context, shown above the title. */
  readonly statement?: string;
  /** The whole of what is being decided, shown under the title. */
  readonly details?: readonly Detail[];
  readonly choices: readonly Choice[];
  readonly typed?: readonly TypedRow[];
  readonly multiple?: boolean;
  /** The user may change the text of the first detail before answering. */
  readonly isAmendable?: boolean;
}

/** Anything that a user is asked. It all has this one shape, and the band draws it. */
export interface Question {
  readonly id: string;
  readonly kind: 'permission' | 'question' | 'plan' | 'trust' | 'send' | 'gate' | 'input' | 'limit' | 'consent';
  readonly askedAt: number;
  /** One line that follows the session's name: "wants to run npm test". */
  readonly summary: string;
  /** The summary says all that `allow` would approve, so a strip may offer that without showing the rest. */
  readonly summaryIsWhole?: boolean;
  /** Who asks, when it is not the main conversation: "review › style". */
  readonly asker?: string;
  readonly steps: readonly Step[];
}

export type QuestionDraft = Omit<Question, 'id' | 'askedAt'>;

/** The keys of the chosen rows, and the text of a row that takes some. */
export interface StepAnswer {
  readonly keys: readonly string[];
  readonly text?: string;
  /** The first detail, if the user changed it. */
  readonly amended?: string;
}

/** One entry for each step. */
export type Answer = readonly StepAnswer[];

/** Asks the user. It gives no answer when the question is withdrawn first. */
export type Ask = (question: QuestionDraft, signal?: AbortSignal) => Promise<Answer | undefined>;
