import { autoModeFeature } from './care/auto-mode.ts';
import { limitFeature } from './care/limit.ts';
import { silenceFeature } from './care/silence.ts';
import { sleepFeature } from './care/sleep.ts';
import { statusLineFeature } from './care/status-line.ts';
import type { Feature } from './feature.ts';
import { gateFeature } from './gates/feature.ts';
import { historyFeature } from './history/feature.ts';
import { ownTurnFeature } from './own-turn.ts';
import { runFeature } from './runs/feature.ts';
import type { Sessions } from './sessions/sessions.ts';
import { threadFeature } from './threads/feature.ts';
import { worktreeFeature } from './worktrees/feature.ts';

export const featuresFor = (sessions: Sessions): Feature[] => [
  gateFeature(),
  ownTurnFeature(),
  threadFeature(sessions),
  runFeature,
  historyFeature(sessions),
  worktreeFeature(sessions),
  autoModeFeature(),
  limitFeature(),
  statusLineFeature(),
  silenceFeature(),
  sleepFeature(),
];
