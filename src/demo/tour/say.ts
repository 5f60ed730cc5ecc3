import type { Reply, ToolUse } from '../model/step.ts';

/** About the pace of a real model. */
const PACE = { characters: 6, every: 35 };

export const say = (text: string, ...tools: ToolUse[]): Reply => ({ text, tools, pace: PACE });

/** Matches a message that starts with this word. */
export const typed = (word: string): RegExp => new RegExp(`^\\s*${word}\\b`, 'i');
