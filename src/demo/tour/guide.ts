import type { ScriptedModel } from '../model/model.ts';
import { LINGER_MINUTES } from '../place.ts';
import { say } from './say.ts';

export const GUIDE_PROMPT = 'What is this?';

const WELCOME = `**The model is scripted.** All else is the real Claude Code, in a scratch folder. Follow the steps in **lead**.

\`Ctrl+B\` \`?\` lists the keys. In tmux, use \`Ctrl+Space\`.

Close the terminal if you like. The demo runs on for ${LINGER_MINUTES} minutes:

- \`mullion demo\` comes back
- \`mullion demo end\` ends it`;

const HELP = `The model is scripted, so it knows just three words. Type one in **lead**:

- \`review\` runs a workflow
- \`fix\` hands work to sub-threads
- \`release\` shows a gate

\`Ctrl+B\` \`?\` lists the keys, and \`Ctrl+B\` \`d\` leaves.`;

/** Any text but what Claude Code adds by itself. */
const ANYTHING = /^(?!<system-reminder>|Tool loaded\.$)/;

export function scriptGuide(model: ScriptedModel): void {
  model.fallback = say(HELP);
  model.on(ANYTHING, []).on(GUIDE_PROMPT, [say(WELCOME)]);
}
