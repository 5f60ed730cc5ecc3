import type { Feature } from './feature.ts';
import { gateFeature } from './gates/feature.ts';
import { runFeature } from './runs/reports.ts';
import type { Sessions } from './sessions/sessions.ts';
import { threadFeature } from './threads/feature.ts';

export const featuresFor = (sessions: Sessions): Feature[] => [gateFeature(), threadFeature(sessions), runFeature];
