// Completion of slash commands and file names in the composer.

import type { Suggestion } from '../../../../components/composer-list.tsx';
import { complete, type Token, tokenAt } from '../../../../editor/completion.ts';
import { verticalDirection } from '../../../../editor/keys.ts';
import type { KeyInput } from '../../../../screen/input/events.ts';
import { log } from '../../../../system/log.ts';
import { errorText, oneLine } from '../../../../text/format.ts';
import type { TextField } from '../../../input/text-field.ts';
import type { Session } from '../../../model/session.ts';
import type { CommandRunner, Feedback } from '../../../ui.ts';

export interface List {
  /** What the entries were found for. They stay in view while newer ones are on their way. */
  readonly token: Token;
  readonly entries: readonly Suggestion[];
  readonly selected: number;
  /** The user has moved the selection. */
  readonly isChosen: boolean;
}

/** The list that opens while a `/command` or an `@file` is typed. Keys never wait for it. */
export class Completion {
  list: List | undefined;
  /** Why the list has no entries, or fewer than it might. */
  private problem: string | undefined;
  private token: Token | undefined;
  private dismissedAt: number | undefined;
  /** `outdated` means that the token or the commands have changed since the search began. */
  private search: 'idle' | 'running' | 'outdated' = 'idle';
  /** The token on which Tab came before the entries did. */
  private tabbed: Token | undefined;

  constructor(
    private readonly ui: Pick<Feedback, 'attempt'>,
    private readonly field: TextField,
    private readonly suggestions: Suggestions,
    private readonly onCompleted: () => void,
  ) {}

  get isOpen(): boolean {
    return this.token !== undefined && this.list?.entries.length !== 0;
  }

  get hint(): string | undefined {
    return this.problem ?? this.suggestions.usageOf(this.field.editor.text);
  }

  /** Call after the user has changed the field's content. */
  update(): void {
    const token = tokenAt(this.field.editor);
    if (token?.from !== this.dismissedAt) this.dismissedAt = undefined;
    const isNew = token?.from !== this.token?.from || token?.kind !== this.token?.kind;
    if (isNew) this.close();
    if (!token || this.dismissedAt !== undefined) return;
    this.token = token;
    this.find();
    if (isNew && token.kind === 'command') this.ui.attempt(this.refreshCommands());
  }

  close(): void {
    this.token = this.list = this.problem = undefined;
  }

  handle(key: KeyInput): boolean {
    const { token, list } = this;
    const direction = verticalDirection(key);
    // The key goes on to the history, which changes the text under a list that has nothing to choose from.
    if (direction && !list?.entries.length) this.close();
    if (!token || !this.isOpen) return false;
    const current = list?.token === token ? list : undefined;
    if (direction && list) this.select(list, list.selected + (direction === 'up' ? -1 : 1));
    else if (key.name === 'escape') this.dismiss(token);
    else if (key.name === 'tab' && !current) this.tabbed = token;
    else if (key.name === 'tab' || (key.name === 'enter' && current && !isTypedOut(current))) this.accept();
    else return false;
    return true;
  }

  accept(index = this.list?.selected ?? 0): void {
    const entry = this.list?.entries[index];
    if (!entry || !this.token) return;
    this.field.editor = complete(this.field.editor, this.token, entry.name);
    this.onCompleted();
  }

  private select(list: List, index: number): void {
    this.list = { ...list, selected: (index + list.entries.length) % list.entries.length, isChosen: true };
  }

  private dismiss(token: Token): void {
    this.dismissedAt = token.from;
    this.close();
  }

  private async refreshCommands(): Promise<void> {
    try {
      await this.suggestions.refreshCommands();
      if (this.token?.kind === 'command') this.find();
    } catch (error) {
      log.debug('The slash commands could not be listed', error);
      if (this.token?.kind === 'command') this.problem = errorText(error);
    }
  }

  /** One search at a time: the keys typed meanwhile make one more, not one each. */
  private find(): void {
    const { token } = this;
    if (this.search !== 'idle') this.search = 'outdated';
    else if (token) this.ui.attempt(this.runSearch(token));
  }

  private async runSearch(token: Token): Promise<void> {
    this.search = 'running';
    const entries = await this.suggestions.find(token).catch((error) => {
      log.debug('Completions could not be found', error);
      if (this.token) this.problem = errorText(error);
      return [];
    });
    const isOutdated = this.search !== 'running';
    this.search = 'idle';
    if (this.token?.from === token.from && this.token.kind === token.kind) this.show(token, entries);
    if (isOutdated) this.find();
    else if (this.token === token && this.tabbed === token) this.accept();
  }

  /** Entries that arrive late don't move the selection off what the user has chosen. */
  private show(token: Token, entries: readonly Suggestion[]): void {
    const chosen = this.list?.isChosen && this.list.token === token ? this.list.entries[this.list.selected] : undefined;
    const index = entries.findIndex(({ name }) => name === chosen?.name);
    this.list = { token, entries, selected: Math.max(0, index), isChosen: index >= 0 };
  }
}

/** Enter then sends the message, since there is nothing left to complete. */
function isTypedOut({ token, entries, selected, isChosen }: List): boolean {
  if (isChosen) return entries[selected]?.name === token.query;
  const isInsideMessage = token.kind === 'command' && token.from > 0;
  return isInsideMessage || entries.some(({ name }) => name === token.query);
}

/** Where a completion list gets its entries. */
export class Suggestions {
  private sessionCommands: readonly Suggestion[] = [];

  constructor(
    private readonly ui: Pick<CommandRunner, 'keymap'>,
    private readonly session: Session,
  ) {}

  /** Asked each time that the list opens, since skills come and go. It may have to start Claude Code. */
  async refreshCommands(): Promise<void> {
    const commands = await this.session.call('listCommands', {});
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
    if (kind === 'file') return (await this.session.call('findFiles', { query })).map((name) => ({ name }));
    // Inside a message only Claude can act on a command, and a slash is as likely to start a path.
    if (from > 0) return this.sessionCommands.filter(({ name }) => query !== '' && name.startsWith(query));
    const own = this.ui.keymap.commands.flatMap(({ slash = [], title }) =>
      slash.map((name) => ({ name, note: title })),
    );
    const theirs = this.sessionCommands.filter(({ name }) => !own.some((command) => command.name === name));
    const all = [...own, ...theirs].sort((left, right) => left.name.localeCompare(right.name));
    if (query === '') return all;
    const { go } = await import('fuzzysort');
    return go(query, all, { key: 'name', limit: 0, threshold: 0 }).map(({ obj }) => obj);
  }
}
