import type { Conversations } from '../../conversations.ts';

export const conversations: Conversations = {};
