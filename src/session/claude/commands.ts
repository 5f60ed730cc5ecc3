// What Mullion knows of Claude Code's own slash commands.
import type { Message } from '../message.ts';

const CLEAR = /^\/(clear|reset|new)(\s|$)/;
const ASIDE = /^\/(context|cost|usage|compact|model|effort)(\s|$)/;
const UNAVAILABLE = /^\/[\w:-]+ isn't available in this environment\.$/;

export const isClear = ({ text, literal }: Message): boolean => !literal && CLEAR.test(text);

/** Whether it is a command that asks Claude nothing. */
export const isAside = ({ text, literal }: Message): boolean => !literal && ASIDE.test(text);

/** Whether this is how a hosted Claude Code answers a command that only its own UI has. */
export const needsOwnUi = (reply: string): boolean => UNAVAILABLE.test(reply);
