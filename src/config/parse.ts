import { type $ZodIssue, toDotPath } from 'zod/v4/core';
import { Refusal } from '../system/refusal.ts';
import { errorText, oneLine } from '../text/format.ts';
import type { Config } from './config.ts';
import { configSchema } from './schema.ts';

/** Refuses with one line for each mistake, naming the key and what was expected. */
export function parseConfig(text: string, file: string): Config {
  const parsed = configSchema.safeParse(parseJson(text.trim() === '' ? '{}' : text, file), { reportInput: true });
  if (parsed.success) return parsed.data;
  const mistakes = parsed.error.issues.flatMap(describe);
  throw new Refusal(mistakes.map((mistake) => `${file}: ${mistake}`).join('\n'));
}

function parseJson(text: string, file: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const lineAt = (offset: string): number => text.slice(0, Number(offset)).split('\n').length;
    const reason = errorText(error).replace(/(?: in JSON)? at position (\d+).*/, (_, at) => ` on line ${lineAt(at)}`);
    throw new Refusal(`${file} is not valid JSON: ${oneLine(reason.replace(/ is not valid JSON$/, ''))}`);
  }
}

function describe(issue: $ZodIssue): string[] {
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => `${toDotPath([...issue.path, key])}: unknown key, expected ${issue.message}`);
  const found = issue.input === undefined ? 'nothing' : oneLine(JSON.stringify(issue.input), 60);
  return [`${toDotPath(issue.path) || 'the whole file'}: expected ${issue.message}, found ${found}`];
}
