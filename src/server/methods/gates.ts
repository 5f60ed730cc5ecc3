import * as z from 'zod';
import { releaseHeld } from '../gates/answer.ts';
import { sessionMethod } from './define.ts';

export const gateMethods = {
  /** Takes back the answer that is held for this gate. */
  releaseGate: sessionMethod('write', { question: z.string() }, (session, { question }) =>
    releaseHeld(session, question),
  ),
};
