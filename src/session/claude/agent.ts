import type { Agent } from '../agent.ts';
import { conversations } from './conversations/index.ts';

export const claudeCode: Agent = { conversations };
