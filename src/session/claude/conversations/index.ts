// `Conversations`, on the files in a Claude Code profile.
import { configFolder } from '../../../system/paths.ts';
import type {
  Conversation,
  ConversationEnd,
  Conversations,
  Cursor,
  Cut,
  Excerpt,
  Importable,
  ListedConversation,
  TextSearch,
} from '../../conversations.ts';
import type { MessageItem } from '../../items.ts';
import { conversationFile, conversationIn } from '../files.ts';
import { runFiles, taskFiles } from '../tasks/files.ts';
import { branchOf, cutBefore, entriesSince } from './branch.ts';
import { copyConversation } from './copy.ts';
import { readConversationEnd } from './end.ts';
import { type Entry, excerptsIn, parseEntry } from './entries.ts';
import { type Header, listHeaders, readHeader } from './list.ts';
import { resumeCommand } from './own-ui.ts';
import { parseCost, readFrom, readTail } from './parser.ts';
import { replay } from './replay.ts';
import { renew } from './retention.ts';
import { listOpen, watchOpen } from './running.ts';
import { canResume, findByMessages, savedMessages } from './saved-messages.ts';
import { excerptWith, searchText } from './word-index.ts';

export const conversations: Conversations = {
  find(env, id) {
    const path = conversationFile(env, id);
    return path ? new ConversationFile(configFolder(env), path) : undefined;
  },

  async *list(env, near, others = []) {
    const profiles = new Map(others.map(({ path, profile }) => [path, profile]));
    for await (const header of listHeaders(env, near, [...profiles.keys()]))
      yield new ListedFile(profiles.get(header.path) ?? configFolder(env), header);
  },

  resumeCommand,
  savedMessages,
  findByMessages,
  renew,
  listOpen,
  watchOpen,
  runs: runFiles,
  tasks: taskFiles,
};

class ConversationFile implements Conversation {
  readonly id: string;

  constructor(
    readonly profile: string,
    readonly path: string,
  ) {
    this.id = conversationIn(path);
  }

  async describe(): Promise<ListedConversation | undefined> {
    const header = await readHeader(this.path);
    return header && new ListedFile(this.profile, header);
  }

  canResume(): Promise<boolean> {
    return canResume(this.path);
  }

  async lastEntries(count: number): Promise<string[]> {
    const { lines } = await readTail(this.path, parseEntry, ({ length }) => length >= count);
    return lines.map(({ uuid }) => uuid);
  }

  async lastExcerpts(count: number): Promise<Excerpt[]> {
    const { lines } = await readTail(this.path, parseEntry, (tail) => tail.flatMap(excerptsIn).length >= count);
    return (await branchOf(lines)).flatMap(excerptsIn);
  }

  readEnd(): ConversationEnd | undefined {
    return readConversationEnd(this.path);
  }

  async readCost(): Promise<number> {
    return (await readTail(this.path, parseCost)).lines.at(-1)?.totalCostUSD ?? 0;
  }

  async readAll(): Promise<Importable> {
    return importable(await branchOf(await readFrom(this.path, parseEntry)));
  }

  async readLast(count: number): Promise<Importable & { isWhole: boolean }> {
    const isEnough = (tail: readonly Entry[]): boolean =>
      tail.filter(({ body }) => body.kind !== 'hidden').length >= count;
    const { lines, isWhole } = await readTail(this.path, parseEntry, isEnough);
    return { ...importable(await branchOf(lines)), isWhole };
  }

  async readSince(cursor: Cursor): Promise<(Importable & { wasRewound: boolean }) | undefined> {
    // Nearly always the end of the file shows that there is nothing to add.
    const { lines } = await readTail(this.path, parseEntry, (tail) => tail.some(({ uuid }) => uuid === cursor.entry));
    if ((await entriesSince(lines, cursor)).entries.length === 0) return undefined;
    const { entries, wasRewound } = await entriesSince(await readFrom(this.path, parseEntry), cursor);
    return { ...importable(entries), wasRewound };
  }

  async cutBefore(message: MessageItem): Promise<Cut | undefined> {
    return cutBefore(message, await readFrom(this.path, parseEntry));
  }

  async copy(beforeEntry?: string): Promise<Conversation> {
    return new ConversationFile(this.profile, await copyConversation(this.profile, this.path, beforeEntry));
  }
}

class ListedFile extends ConversationFile implements ListedConversation {
  readonly cwd: string;
  readonly title: string;
  readonly usedAt: number;

  constructor(
    profile: string,
    private readonly header: Header,
  ) {
    super(profile, header.path);
    this.cwd = header.cwd;
    this.title = header.title;
    this.usedAt = header.usedAt;
  }

  search(words: readonly string[], maxBytes: number): Promise<TextSearch> {
    return searchText(this.header, words, maxBytes);
  }

  excerptWith(word: string): Promise<Excerpt | undefined> {
    return excerptWith(this.header, word);
  }
}

const importable = (entries: readonly Entry[]): Importable => ({
  importInto: (target, findRun) => replay(entries, target, findRun),
});
