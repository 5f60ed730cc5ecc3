// Helpers that the tour's scripts share.
import type { Reply, ToolUse } from '../model/scripts.ts';

/** Slow enough to watch. */
const PACE = { characters: 4, every: 45 };

export const say = (text: string, ...tools: ToolUse[]): Reply => ({ text, tools, pace: PACE });

/** Matches a message that starts with this word. */
export const startsWithWord = (word: string): RegExp => new RegExp(`^\\s*${word}\\b`, 'i');
