// The keymap: which keys run which commands, and how keys are written on the screen.
import type { Config } from '../config/config.ts';
import type { Environment } from '../system/paths.ts';
import { Refusal } from '../system/refusal.ts';
import { printable } from '../text/printable.ts';

/** What the keys, the palette, the help and the composer's slash commands know of a command. */
export interface CommandInfo {
  /** The name that `config.json` binds keys to. */
  readonly id: string;
  readonly title: string;
  readonly group:
    | 'Sessions'
    | 'Panes'
    | 'Windows'
    | 'Conversation'
    | 'Transcript'
    | 'Workflows'
    | 'Threads'
    | 'Mullion';
  /** Keys that run it after the prefix. */
  readonly keys?: readonly string[];
  /** Keys that run it with no prefix, when the focused pane has no use for them. */
  readonly direct?: readonly string[];
  /** Its key works again without the prefix, for a moment. */
  readonly repeats?: boolean;
  /** Names that run it from the composer, without their slash. Claude Code never sees them. */
  readonly slash?: readonly string[];
}

const KEY_LABELS: Readonly<Record<string, string>> = {
  left: '←',
  right: '→',
  up: '↑',
  down: '↓',
  escape: 'Esc',
  pageup: 'PgUp',
  pagedown: 'PgDn',
};

/** The command table with the user's own bindings applied. */
export class Keymap {
  readonly commands: readonly CommandInfo[];

  constructor(
    table: readonly CommandInfo[],
    private readonly config: Pick<Config, 'prefix' | 'keys' | 'directKeys'>,
    private readonly insideTmux: boolean,
  ) {
    checkIds(table, config);
    // A key that the user has bound is taken from the command that had it.
    const rebind = (bindings: Config['keys'], id: string, own: readonly string[] = []): readonly string[] =>
      bindings[id] ?? own.filter((key) => !Object.values(bindings).some((keys) => keys.includes(key)));
    this.commands = table.map((command) => ({
      ...command,
      keys: rebind(config.keys, command.id, command.keys),
      direct: rebind(config.directKeys, command.id, command.direct),
    }));
  }

  isPrefix(key: string): boolean {
    return this.config.prefix.includes(key);
  }

  afterPrefix(key: string): CommandInfo | undefined {
    return this.commands.find(({ keys }) => keys?.includes(key));
  }

  direct(key: string): CommandInfo | undefined {
    return this.commands.find(({ direct }) => direct?.includes(key));
  }

  /** Inside tmux, Ctrl+B is tmux's. */
  get prefixLabel(): string {
    const { prefix } = this.config;
    return keyLabel((this.insideTmux && prefix.find((key) => key !== 'ctrl+b')) || prefix[0] || '');
  }

  /** The shortest way to run a command. */
  hint(id: string): string {
    const {
      keys: [key] = [],
      direct: [direct] = [],
      slash: [slash] = [],
    } = this.commands.find((command) => command.id === id) ?? {};
    if (key) return `${this.prefixLabel} ${keyLabel(key)}`;
    if (direct) return keyLabel(direct);
    return slash ? `/${slash}` : id === 'palette' ? '' : `${this.hint('palette')} ${id}`;
  }
}

export function keyLabel(key: string): string {
  const [, modifiers = '', name = key] = /^((?:\w+\+)*)(.+)$/.exec(key) ?? [];
  const word = KEY_LABELS[name] ?? (name.length > 1 || modifiers ? capitalize(name) : name);
  return modifiers === 'ctrl+' ? `^${word}` : modifiers.replace(/\w+/g, capitalize) + word;
}

const capitalize = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

function checkIds(table: readonly CommandInfo[], config: Pick<Config, 'keys' | 'directKeys'>): void {
  const ids = table.map(({ id }) => id);
  for (const section of ['keys', 'directKeys'] as const) {
    const unknown = Object.keys(config[section]).find((id) => !ids.includes(id));
    if (unknown !== undefined)
      throw new Refusal(
        `config.json: ${section}.${printable(unknown)} is not a command. Expected one of: ${ids.join(', ')}`,
      );
  }
}

/** `ssh -t` from a tmux pane passes on TERM, but not TMUX. */
export const isInsideTmux = ({ TMUX, TERM = '' }: Environment): boolean => Boolean(TMUX) || /^(tmux|screen)/.test(TERM);
