// The parser of `config.json`, which words each mistake for the user.
import { getNodeValue, type Node, type ParseError, parse, parseTree, printParseErrorCode } from 'jsonc-parser';
import { type $ZodIssue, toDotPath } from 'zod/v4/core';
import { Refusal } from '../system/refusal.ts';
import { oneLine } from '../text/format.ts';
import type { Config, HostConfig } from './config.ts';
import { configSchema, hostSchema } from './schema.ts';

/** Parses a config, or refuses with one line for each mistake, naming the key and what was expected. */
export function parseConfig(text: string, file: string): Config {
  const parsed = configSchema.safeParse(parseJsonc(text, file), { reportInput: true });
  if (parsed.success) return parsed.data;
  const mistakes = parsed.error.issues.flatMap(describeIssue);
  throw new Refusal(mistakes.map((mistake) => `${file}: ${mistake}`).join('\n'));
}

/** The hosts that can still be read in a file with mistakes. */
export const parseValidHosts = (text: string): HostConfig[] =>
  [parse(text)?.hosts].flat().flatMap((entry) => hostSchema.safeParse(entry).data ?? []);

/** JSON with comments and trailing commas. */
function parseJsonc(text: string, file: string): unknown {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const lineAt = (offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;
  const [first] = errors;
  if (first) {
    const reason = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    const found = first.length > 0 ? ` at ${oneLine(text.slice(first.offset, first.offset + first.length), 40)}` : '';
    throw new Refusal(`${file} is not valid JSON: ${reason.toLowerCase()}${found} on line ${lineAt(first.offset)}`);
  }
  if (!tree) return {};
  const repeated = findRepeatedKey(tree);
  if (repeated)
    throw new Refusal(`${file}: ${repeated.value} is given a second time on line ${lineAt(repeated.offset)}`);
  return getNodeValue(tree);
}

/** Finds a key that is given twice. A second `defaults` would silently replace the first, and its permission mode with it. */
function findRepeatedKey({ type, children = [] }: Node): Node | undefined {
  const keys = type === 'object' ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  const repeated = keys.find((key, index) => keys.findIndex(({ value }) => value === key.value) < index);
  return repeated ?? children.map(findRepeatedKey).find(Boolean);
}

function describeIssue(issue: $ZodIssue): string[] {
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => `${toDotPath([...issue.path, key])}: unknown key, expected ${issue.message}`);
  const found = issue.input === undefined ? 'nothing' : oneLine(JSON.stringify(issue.input), 60);
  return [`${toDotPath(issue.path) || 'the whole file'}: expected ${issue.message}, found ${found}`];
}
