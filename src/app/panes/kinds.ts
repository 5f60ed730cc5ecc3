// The table of the kinds of pane. A new kind is one folder beside this file, and one line here.

import type { Command } from '../commands/command.ts';
import type { PaneKind } from './pane.ts';
import { sessionKind } from './session/kind.ts';

/** A kind's commands join the command table, and so get keys, a row in the palette and a line in the help. */
export const PANE_KINDS: readonly (PaneKind & { readonly commands?: readonly Command[] })[] = [sessionKind];
