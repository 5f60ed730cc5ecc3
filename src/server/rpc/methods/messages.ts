// The methods that send messages and answer questions.
import * as z from 'zod';
import { checkAnswer } from '../../../question/answer.ts';
import { Refusal } from '../../../system/refusal.ts';
import { answerGate, releaseHeld } from '../../gates/answer.ts';
import { sessionMethod } from './define.ts';

/** Several times what any model's context holds. */
const MESSAGE_LIMIT = 10_000_000;
const QUEUE_LIMIT = 100;
const QUEUED_TEXT_LIMIT = 20_000_000;
/** 25 MB, as Base64. */
const IMAGES_LIMIT = 35_000_000;

const image = z.object({
  name: z.string(),
  mediaType: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
  data: z.string(),
});

const outgoing = {
  id: z.uuid(),
  text: z.string(),
  literal: z.boolean().default(false),
  images: z.array(image).readonly().default([]),
  needsOwnTurn: z.boolean().optional(),
  seenGate: z.string().nullish(),
};

const answer = z
  .array(
    z.object({
      keys: z.array(z.string()).readonly(),
      text: z.string().optional(),
      amended: z.string().max(MESSAGE_LIMIT).optional(),
    }),
  )
  .readonly();

export const messageMethods = {
  /** Answers once the message is on disk. Sent again with the same id, it is still delivered once. */
  send: sessionMethod('write', outgoing, (session, { session: _, images, ...message }, { caller }) => {
    const { id, text } = message;
    // A retry of a message that is in the queue must not be refused for the room that it takes itself.
    if (session.state.recentMessages.includes(id)) return;
    if (!text.trim() && images.length === 0) throw new Refusal('The message is empty.');
    if (text.length > MESSAGE_LIMIT)
      throw new Refusal('The message is over 10 million characters. Put it in a file, and name the file.');
    if (images.reduce((sum, { data }) => sum + data.length, 0) > IMAGES_LIMIT)
      throw new Refusal('The images are over 25 MB together.');
    if (session.state.queue.length >= QUEUE_LIMIT)
      throw new Refusal(`${QUEUE_LIMIT} messages are queued already. Let Claude catch up.`);
    if (session.state.queue.reduce((sum, queued) => sum + queued.text.length, text.length) > QUEUED_TEXT_LIMIT)
      throw new Refusal('The queued messages would be over 20 million characters together. Let Claude catch up.');
    const names = images.length > 0 ? images.map(({ name }) => name) : undefined;
    session.delivery.send({ ...message, origin: { kind: 'user' }, images: names }, caller.env, images);
  }),

  /** Waits for the end of the work that the message set off. */
  reply: sessionMethod('read', { id: z.string() }, (session, { id }) => session.delivery.reply(id)),

  takeBack: sessionMethod('write', { id: z.string() }, async (session, { id }) => ({
    taken: await session.delivery.takeBack(id),
  })),

  resend: sessionMethod('write', { id: z.string() }, (session, { id }, { caller }) =>
    session.delivery.resend(id, caller.env),
  ),

  answer: sessionMethod('answer', { question: z.string(), answer }, (session, params, { caller }) => {
    const question = session.summary.questions.find(({ id }) => id === params.question);
    if (!question) throw new Refusal('That question has been answered or withdrawn.');
    checkAnswer(question, params.answer);
    if (question.kind !== 'gate') return session.questions.close(question.id, params.answer);
    answerGate(session, question, params.answer, caller.env);
  }),
};

export const gateMethods = {
  /** Takes back the answer that is held for this gate. */
  releaseGate: sessionMethod('write', { question: z.string() }, (session, { question }) =>
    releaseHeld(session, question),
  ),
};
