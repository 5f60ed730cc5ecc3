import type { Suggestion } from '../../../../components/composer-list.tsx';
import type { Token } from '../../../../editor/token.ts';
import { oneLine } from '../../../../text/format.ts';
import type { Pane } from '../../../ui.ts';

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

  /** How to go on from a text that is just a command's name and a space. */
  usageOf(text: string): string | undefined {
    const command = text.startsWith('/') ? this.sessionCommands.find(({ name }) => text === `/${name} `) : undefined;
    return command?.hint ? `/${command.name} ${oneLine(command.hint)}` : undefined;
  }

  async find({ kind, from, query }: Token): Promise<readonly Suggestion[]> {
    if (kind === 'file') return (await this.pane.session.call('findFiles', { query })).map((name) => ({ name }));
    // Inside a message only Claude can act on a command, and a slash is as likely to start a path.
    if (from > 0) return this.sessionCommands.filter(({ name }) => query !== '' && name.startsWith(query));
    const own = this.pane.ui.commands.flatMap(({ slash = [], title }) => slash.map((name) => ({ name, note: title })));
    const theirs = this.sessionCommands.filter(({ name }) => !own.some((command) => command.name === name));
    const all = [...own, ...theirs].sort((left, right) => left.name.localeCompare(right.name));
    if (query === '') return all;
    const { go } = await import('fuzzysort');
    return go(query, all, { key: 'name', limit: 0, threshold: 0 }).map(({ obj }) => obj);
  }
}
