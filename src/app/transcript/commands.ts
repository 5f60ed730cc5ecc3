import type { Command } from '../commands/command.ts';

export const transcriptCommands: readonly Command[] = [];
