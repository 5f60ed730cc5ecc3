import type { Conversations } from '../../conversations.ts';
import { renew } from './retention.ts';
import { runningClaudes, watchClaudes } from './running.ts';
import { conversationWith, savedMessages } from './saved-messages.ts';

export const conversations: Conversations = {
  savedMessages,
  findByMessages: conversationWith,
  renew,
  listOpen: runningClaudes,
  watchOpen: watchClaudes,
};
