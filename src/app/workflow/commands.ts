import type { Command } from '../commands/command.ts';

export const workflowCommands: readonly Command[] = [];
