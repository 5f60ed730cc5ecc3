import type { Feature } from './feature.ts';
import type { Sessions } from './sessions/sessions.ts';

export const featuresFor = (_sessions: Sessions): Feature[] => [];
