import type { Feature } from './feature.ts';
import { gateFeature } from './gates/feature.ts';
import { historyFeature } from './history/feature.ts';
import { autoModeFeature } from './monitors/auto-mode.ts';
import { limitFeature } from './monitors/plan-limit.ts';
import { silenceFeature } from './monitors/silence.ts';
import { sleepFeature } from './monitors/sleep.ts';
import { statusLineFeature } from './monitors/status-line.ts';
import { ownTurnFeature } from './own-turn.ts';
import type { Sessions } from './sessions/registry.ts';
import { threadFeature } from './threads/feature.ts';
import { runFeature } from './workflows/feature.ts';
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
