/** The conversations that the agent has saved. */
// biome-ignore lint/suspicious/noEmptyInterface: its members follow
export interface Conversations {}
