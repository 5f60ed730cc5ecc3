import type { Command } from '../commands/command.ts';

export const composerCommands: readonly Command[] = [];
