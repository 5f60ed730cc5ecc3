import { wantsAutoMode } from '../../session/claude/prompts/plan.ts';
import { errorText } from '../../text/format.ts';
import type { Feature } from '../feature.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

/**
 * Switches to auto mode once the plan that was approved for it has gone through. As part of the approval, Claude Code
 * would enter that mode even where the settings rule it out.
 */
export function autoModeFeature(): Feature {
  const wanting = new WeakSet<HostedSession>();
  return {
    onAnswer(session, question, answer) {
      if (wantsAutoMode(question, answer)) wanting.add(session);
    },

    onEvent(session, { type }) {
      if (type === 'turn-ended' || type === 'process-ended') wanting.delete(session);
      if (type !== 'tool-finished' || !wanting.delete(session)) return;
      session.claude?.setMode('auto').catch((error: unknown) => {
        session.record({ type: 'noticed', tone: 'warning', text: `Claude asks first instead. ${errorText(error)}` });
      });
    },
  };
}
