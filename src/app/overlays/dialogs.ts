// Dialogs: a line of text to enter, a choice, and a confirmation.
import type { Step, StepAnswer } from '../../question/question.ts';
import { DIM } from '../../screen/text/spans.ts';
import { wrapText } from '../../screen/text/wrap.ts';
import { printable } from '../../text/printable.ts';
import { ruleRows } from '../frame/region.ts';
import { TextField } from '../input/text-field.ts';
import type { QuestionUi } from '../question/question-view.tsx';
import { QuestionView } from '../question/question-view.tsx';
import type { Dialogs, Navigation } from '../ui.ts';

export interface PromptOptions {
  readonly initial?: string;
  /** What is typed is not shown. */
  readonly secret?: boolean;
  readonly signal?: AbortSignal;
}

export function prompt(
  ui: Pick<Dialogs, 'overlays'>,
  title: string,
  { initial, secret, signal }: PromptOptions,
): Promise<string | undefined> {
  const field = new TextField(initial);
  const mask = new TextField();
  return ui.overlays.ask<string>((finish) => {
    signal?.addEventListener('abort', () => finish(), { once: true });
    return {
      title,
      footer: 'Enter confirms · Esc cancels',
      isDialog: true,
      draw({ width, height }) {
        const above = [...ruleRows(width), ...wrapText(printable(title), width, { bold: true })].slice(
          -Math.max(1, height - 1),
        );
        const { rows, cursor } = (secret ? mask : field).draw(
          { width, height: 1 },
          { prompt: '› ', promptStyle: DIM, placeholder: secret ? 'Typing is hidden' : undefined },
        );
        return { rows: [...above, ...rows], cursor: { x: cursor.x, y: above.length + cursor.y } };
      },
      handle(input) {
        if (input.type !== 'key' || input.name !== 'enter') return field.handle(input);
        finish(field.text);
        return true;
      },
    };
  });
}

/** A letter that is no row's cancels the dialog and goes to the composer, so the rest of a sentence can't answer it. */
export async function choose(
  ui: QuestionUi & Pick<Dialogs, 'overlays'> & Pick<Navigation, 'typeInPane'>,
  step: Step,
): Promise<StepAnswer | undefined> {
  const { overlays } = ui;
  if (overlays.cause === 'typing') return void ui.toast(`Cancelled, as you went on typing: ${step.title}`, 'warning');
  return overlays.ask<StepAnswer>((finish) => {
    const view = new QuestionView(
      ui,
      { id: step.title, kind: 'input', askedAt: 0, summary: step.title, steps: [step] },
      async ([answer]) => finish(answer),
    );
    if (overlays.cause === 'command') view.useAsMenu();
    return {
      title: step.title,
      footer: '',
      isDialog: true,
      draw: (size) => view.draw(size, true),
      handle(input) {
        if (view.handle(input)) return true;
        if (input.type === 'key' && !input.text) return false;
        finish();
        if (!overlays.top) ui.typeInPane([...view.takePendingKeys(), input]);
        return true;
      },
    };
  });
}

/** Asks before something that can't be undone. The cursor starts on keeping things as they are. */
export async function confirm(
  ui: Pick<Dialogs, 'choose'>,
  title: string,
  yes: string,
  statement?: string,
): Promise<boolean> {
  const answer = await ui.choose({
    title,
    statement,
    choices: [
      { key: 'y', head: yes },
      { key: 'n', head: 'Cancel', recommended: true },
    ],
  });
  return answer?.keys[0] === 'y';
}
