// A question's footer, which says what the keys do now.
import type { Progress } from '../../question/progress.ts';
import type { Step, TypedRow } from '../../question/question.ts';
import type { Footer } from './layout.ts';

const NOTICE = { bold: true } as const;

const footer = (...wordings: string[]): Footer => ({ wordings });
const notice = (...wordings: string[]): Footer => ({ wordings, style: NOTICE });

export const SENDING_FOOTER = notice('Sending your answer…', 'Sending…');

/** `focusKeys` are the keys that give the question the keyboard, while it doesn't have it. */
export function questionFooter(
  step: Step,
  { writing, answers }: Progress,
  focusKeys: string | undefined,
  amendKey: string,
): Footer {
  if (focusKeys && writing) return footer(`Press ${focusKeys} to go on writing`, `${focusKeys} to write`);
  if (focusKeys) return footer(`Press ${focusKeys} to answer, or click a row`, `${focusKeys} to answer`);
  if (writing) return footer('Enter answers · Esc returns to the rows', 'Enter answers · Esc back');
  if (amendKey)
    return footer(
      `↑↓ move · Enter or a row's key answers · ${amendKey} edits it first · Esc leaves`,
      `Enter answers · ${amendKey} edits`,
      'Enter answers',
    );
  const back = answers.length > 0 ? ' · ← goes back' : '';
  if (step.multiple)
    return footer(`Space or a row's key ticks · Enter answers${back} · Esc leaves`, 'Space ticks · Enter answers');
  return footer(
    `↑↓ move · Enter or a row's key answers${back} · Esc leaves`,
    'Enter or a key answers · Esc leaves',
    'Enter answers',
  );
}

/** Where the user stands with a gate. Each answer is named as it would be sent. */
export interface GateStatus {
  readonly picked?: string;
  readonly held?: string;
  readonly dropped?: string;
  /** A row was pressed that only typing can answer. */
  readonly pointed?: TypedRow;
  readonly isBusy?: boolean;
  readonly hasComposer?: boolean;
}

/** `isOnPick` is whether the cursor is on the picked row: on any other, Enter picks that one instead. */
export function gateFooter(status: GateStatus, focusKeys: string | undefined, isOnPick: boolean): Footer {
  const { picked, held, dropped, pointed } = status;
  if (pointed) return pointerFooter(pointed, status);
  if (held !== undefined)
    return notice(
      `"${held}" is sent when Claude finishes · press its row to take it back`,
      'Sent when Claude finishes · a click takes it back',
      `"${held}" is sent when Claude finishes`,
      'Sent when Claude finishes',
    );
  if (picked !== undefined && (isOnPick || focusKeys)) return pickFooter(picked, status);
  const next = focusKeys ? `${focusKeys} to pick` : 'Enter picks';
  if (dropped !== undefined)
    return notice(
      `"${dropped}" was not sent, because the question changed · ${next}`,
      `"${dropped}" was not sent · ${next}`,
      `"${dropped}" not sent`,
    );
  return focusKeys
    ? footer(
        `Click a row or press ${focusKeys} to pick, or type an answer`,
        `Click, press ${focusKeys} or type an answer`,
        next,
      )
    : footer("↑↓ move · Enter or a row's key picks · Esc leaves", 'Enter or a key picks · Esc leaves', next);
}

function pickFooter(picked: string, { isBusy, hasComposer }: GateStatus): Footer {
  const verb = isBusy ? 'queues' : 'sends';
  return footer(
    `"${picked}" is ${hasComposer ? 'in the composer' : 'picked'} · Enter or a second click ${verb} it`,
    `Enter or a click ${verb} "${picked}"`,
    `Enter ${verb} it`,
  );
}

const pointerFooter = ({ label }: TypedRow, { hasComposer }: GateStatus): Footer =>
  hasComposer
    ? notice(`${label}: type it in the composer below, then press Enter`, 'Type it in the composer below')
    : notice(`${label}: go to the session and type it in its composer`, "Type it in the session's composer");
