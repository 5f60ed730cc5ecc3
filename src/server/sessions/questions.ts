// The questions that a session has put to the user, each with whoever awaits its answer.
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Answer, Question, QuestionDraft } from '../../question/question.ts';
import type { Recorder } from './recorder.ts';

export class Questions {
  private readonly awaited = new Map<string, (answer: Answer | undefined) => void>();

  constructor(private readonly session: Pick<Recorder, 'state' | 'record'>) {}

  /** The same question that an earlier server left open is taken up, so that it stays as it is on the user's screen. */
  ask(draft: QuestionDraft, signal?: AbortSignal): Promise<Answer | undefined> {
    if (signal?.aborted) return Promise.resolve(undefined);
    const open = this.orphans().find(({ id, askedAt, ...asked }) =>
      isDeepStrictEqual(asked, JSON.parse(JSON.stringify(draft))),
    );
    const id = open?.id ?? randomUUID();
    return new Promise((resolve) => {
      this.awaited.set(id, resolve);
      signal?.addEventListener('abort', () => this.close(id, undefined), { once: true });
      if (!open) this.session.record({ type: 'asked', question: { ...draft, id, askedAt: Date.now() } });
    });
  }

  /** Only the first answer counts. One that nobody awaits yet is dropped, and its question is then asked again. */
  close(id: string, answer: Answer | undefined): void {
    const resolve = this.awaited.get(id);
    this.awaited.delete(id);
    if (this.session.state.questions.some((question) => question.id === id))
      this.session.record({ type: 'question-closed', id });
    resolve?.(answer);
  }

  withdrawAll(): void {
    for (const { id } of this.session.state.questions) this.close(id, undefined);
  }

  /** Call once an adopted process has asked again whatever it still wants to know. */
  withdrawOrphans(): void {
    for (const { id } of this.orphans()) this.close(id, undefined);
  }

  private orphans(): Question[] {
    return this.session.state.questions.filter(({ id }) => !this.awaited.has(id));
  }
}
