// Unique, with no need to be secret. Node's crypto module would add milliseconds to every command.
const ORIGIN = `${Date.now()}-${process.pid}-${Math.random().toString(36).slice(2)}`;
let count = 0;

export const newCommandId = (): string => `${ORIGIN}-${++count}`;
