import { includes, type Pattern } from './pattern.ts';
import { isReply, type ModelRequest } from './request.ts';
import type { Step } from './step.ts';

/** A function is asked again at every request, so a later step can depend on what a tool returned. */
export type Steps = readonly Step[] | ((request: ModelRequest) => readonly Step[]);

export interface Script {
  readonly prompt: Pattern;
  readonly steps: Steps;
}

/**
 * The newest text that any script matches picks the script, and the replies since pick the step. Going by the
 * conversation alone, with no state, a retry, a resume and a fork all get the step that they should.
 */
export function nextStep(scripts: readonly Script[], request: ModelRequest): Step | undefined {
  let replies = 0;
  for (const turn of request.turns.toReversed()) {
    if (isReply(turn)) replies++;
    const steps = turn.role === 'user' ? stepsFor(scripts, turn.texts) : undefined;
    if (steps) return (typeof steps === 'function' ? steps(request) : steps)[replies];
  }
  return undefined;
}

function stepsFor(scripts: readonly Script[], texts: readonly string[]): Steps | undefined {
  const matches = texts.map((text) => scripts.findLast(({ prompt }) => includes(text, prompt)));
  return matches.findLast((script) => script !== undefined)?.steps;
}
