import type { Command } from '../commands/command.ts';

export const threadCommands: readonly Command[] = [];
