// Stands in for signal-exit in the client's bundle. Each Ink root would hook every signal in order to tidy a terminal,
// but these draw into memory, and src/screen/terminal/signals.ts minds the real one.
export default () => () => {};
