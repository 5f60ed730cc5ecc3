import type { Suggestion } from '../../components/composer-list.tsx';
import type { Token } from '../../editor/token.ts';
import { oneLine } from '../../text/format.ts';
import type { Command } from '../commands/command.ts';
import type { Pane } from '../ui.ts';

/** Where a completion list gets its entries. */
export class Suggestions {
  private sessionCommands: readonly Suggestion[] = [];

  constructor(private readonly pane: Pick<Pane, 'ui' | 'session'>) {}

  /** Asked each time that the list opens, since skills come and go. It may have to start Claude Code. */
  async refreshCommands(): Promise<void> {
    const commands = await this.pane.session.call('listCommands', {});
    this.sessionCommands = commands.map(({ name, argumentHint, description }) => ({
      name,
      hint: argumentHint,
      note: oneLine(description),
    }));
  }

  async find({ kind, query }: Token): Promise<readonly Suggestion[]> {
    if (kind === 'file') return (await this.pane.session.call('findFiles', { query })).map((name) => ({ name }));
    const own = this.pane.ui.commands.flatMap(({ slash = [], title }) => slash.map((name) => ({ name, note: title })));
    const theirs = this.sessionCommands.filter(({ name }) => !own.some((command) => command.name === name));
    const all = [...own, ...theirs].sort((left, right) => left.name.localeCompare(right.name));
    if (query === '') return all;
    const { go } = await import('fuzzysort');
    return go(query, all, { key: 'name', limit: 0, threshold: 0 }).map(({ obj }) => obj);
  }
}

/** The one of Mullion's own commands that a message calls for, with the text after its name. */
export function slashCommand(
  commands: readonly Command[],
  text: string,
): { readonly command: Command; readonly argument: string } | undefined {
  const [start = '', name = ''] = /^\/(\S+)/.exec(text) ?? [];
  const command = commands.find(({ slash }) => slash?.includes(name));
  return command && { command, argument: text.slice(start.length).trim() };
}
