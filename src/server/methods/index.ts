import { afterImport } from './after-import.ts';
import { changeMethods } from './changes.ts';
import { composerMethods } from './composer.ts';
import { controlMethods } from './controls.ts';
import { gateMethods } from './gates.ts';
import { historyMethods } from './history.ts';
import { messageMethods } from './messages.ts';
import { runMethods } from './runs.ts';
import { searchMethods } from './search.ts';
import { serverMethods } from './server.ts';
import { sessionMethods } from './sessions.ts';
import { threadMethods } from './threads.ts';

const all = {
  ...changeMethods,
  ...composerMethods,
  ...controlMethods,
  ...gateMethods,
  ...historyMethods,
  ...messageMethods,
  ...runMethods,
  ...searchMethods,
  ...serverMethods,
  ...sessionMethods,
  ...threadMethods,
};

export const methods = {
  ...all,
  // These need the whole of a transcript.
  fork: afterImport(all.fork),
  markdown: afterImport(all.markdown),
  runs: afterImport(all.runs),
  searchAll: afterImport(all.searchAll),
  sentMessages: afterImport(all.sentMessages),
  state: afterImport(all.state),
};
