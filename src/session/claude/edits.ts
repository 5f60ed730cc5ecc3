// Diffs for edits. An edit's input is only the old and the new text, so these add line numbers and context.

import { readFileSync, statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { structuredPatch } from 'diff';
import * as z from 'zod';
import type { Detail, Hunk } from '../../question/question.ts';
import { log } from '../../system/log.ts';
import type { StructuredResult } from '../items.ts';
import type { ToolInput } from './tools.ts';

/** A larger patch is not kept, and the edit is shown as it was asked for. */
const MAX_PATCH_LENGTH = 32 * 1024;
const MAX_FILE_BYTES = 1024 * 1024;
const DIFF_OPTIONS = { context: 2, timeout: 100 };

const hunk = z.object({ oldStart: z.int(), newStart: z.int(), lines: z.array(z.string()) });
const patchResult = z.object({ structuredPatch: z.array(hunk) });
const answersResult = z.object({ answers: z.record(z.string(), z.string()) });
const edit = z.object({ old_string: z.string().min(1), new_string: z.string(), replace_all: z.boolean().optional() });

/** The patch or the answers in the structured form of a tool's result. */
export function structuredResultOf(toolResult: unknown): { readonly structured?: StructuredResult } {
  const hunks = hunksWithinLimit(patchResult.safeParse(toolResult).data?.structuredPatch);
  if (hunks) return { structured: { kind: 'patch', hunks } };
  const answers = answersResult.safeParse(toolResult).data?.answers;
  return answers ? { structured: { kind: 'answers', answers } } : {};
}

/** The details of a call that awaits permission, with an edit or an overwrite shown as what it does to the file. */
export function withEditHunks(name: string, input: ToolInput, details: readonly Detail[]): readonly Detail[] {
  const { file_path: path, content } = input;
  if ((name !== 'Edit' && name !== 'Write') || typeof path !== 'string') return details;
  const old = readSmallFile(path)?.replaceAll('\r\n', '\n');
  const updated = name === 'Edit' ? old && applyEdit(old, input) : content;
  if (!old || typeof updated !== 'string') return details;
  const hunks = hunksWithinLimit(structuredPatch(path, path, old, updated, '', '', DIFF_OPTIONS)?.hunks);
  if (!hunks) return details;
  if (name === 'Edit') return details.map((detail) => (detail.kind === 'diff' ? { ...detail, hunks } : detail));
  const others = details.filter((detail) => detail.kind === 'text' && detail.text !== path);
  return [{ kind: 'diff', path, before: '', after: updated, hunks }, ...others];
}

function applyEdit(text: string, input: ToolInput): string | undefined {
  const change = edit.safeParse(input).data;
  if (!change) return undefined;
  const parts = text.split(change.old_string);
  return parts.length === 2 || change.replace_all ? parts.join(change.new_string) : undefined;
}

function hunksWithinLimit(hunks: readonly Hunk[] | undefined): Hunk[] | undefined {
  const kept = hunks?.map(({ oldStart, newStart, lines }) => ({ oldStart, newStart, lines }));
  return kept?.length && JSON.stringify(kept).length <= MAX_PATCH_LENGTH ? kept : undefined;
}

/** A file's text, or nothing for what is missing, unreadable, huge, or no plain file. */
function readSmallFile(path: string): string | undefined {
  try {
    const stats = isAbsolute(path) ? statSync(path) : undefined;
    return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(path, 'utf8') : undefined;
  } catch (error) {
    log.debug(`${path} was not read for a diff`, error);
    return undefined;
  }
}
