import { randomUUID } from 'node:crypto';
import type { Answer, QuestionDraft } from '../../question/question.ts';
import type { SessionEvent } from '../../session/events.ts';

/** The questions that a session has put to the user, each with whoever awaits its answer. */
export class Questions {
  private readonly open = new Map<string, (answer: Answer | undefined) => void>();

  constructor(private readonly record: (event: SessionEvent) => void) {}

  ask(draft: QuestionDraft, signal?: AbortSignal): Promise<Answer | undefined> {
    if (signal?.aborted) return Promise.resolve(undefined);
    const id = randomUUID();
    return new Promise((resolve) => {
      this.open.set(id, resolve);
      signal?.addEventListener('abort', () => this.close(id, undefined), { once: true });
      this.record({ type: 'asked', question: { ...draft, id, askedAt: Date.now() } });
    });
  }

  /** Only the first answer counts. */
  close(id: string, answer: Answer | undefined): void {
    const resolve = this.open.get(id);
    if (!resolve) return;
    this.open.delete(id);
    this.record({ type: 'question-closed', id });
    resolve(answer);
  }

  withdrawAll(): void {
    for (const id of this.open.keys()) this.close(id, undefined);
  }
}
