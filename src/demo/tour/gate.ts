// The tour's last step: a release script that prints a gate.
import type { ScriptedModel } from '../model/model.ts';
import { bash } from '../model/scripts.ts';
import { RELEASE_COMMAND } from './project.ts';
import { say, startsWithWord } from './say.ts';

const EXPLANATION = `That script printed a **gate**: a menu that Mullion draws and the model never reads.

Click a row twice, or press \`Tab\`, its key and \`Enter\`.`;

const farewell = (answer: string): string => `The model read only the word \`${answer}\`.

**That is the end of the tour.** \`Ctrl+B\` \`?\` lists more to try.

\`Ctrl+B\` \`d\` leaves, and \`mullion demo end\` cleans up. Then run \`mullion\` in a project of your own.`;

export function scriptGate(model: ScriptedModel): void {
  model.on(startsWithWord('release'), [{ tools: [bash(RELEASE_COMMAND, 'Ask how to release')] }, say(EXPLANATION)]);
  for (const answer of ['minor', 'patch', 'wait']) model.on(startsWithWord(answer), [say(farewell(answer))]);
}
