import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { parseJson } from '../../../text/json.ts';
import type { ReadResult, Run, RunReport, Task, WorkflowAgent } from '../../../workflow/types.ts';
import { maybe } from '../stream/messages.ts';
import { reading, readRecords } from './files.ts';
import { parseEach } from './messages.ts';

const REPORT = 'its result and log';

const reportFile = z.object({ taskId: maybe(z.string()), result: z.unknown().optional(), logs: z.array(z.string()) });
const resultRecord = z.object({ type: z.literal('result'), agentId: z.string(), result: z.unknown() });

/** A stopped run has only the file that a resume writes over, and any other has a temporary one of its own as well. */
export async function readReport(run: Run): Promise<ReadResult<RunReport>> {
  const read = (path: string | undefined) =>
    reading(REPORT, path, async (file) => reportFile.safeParse(parseJson(await readFile(file, 'utf8'))).data);
  const [shared, own] = await Promise.all([read(sharedReportPath(run)), read(run.outputFile)]);
  const found = [shared, own].find((file) => 'value' in file && (file.value.taskId ?? run.taskId) === run.taskId);
  if (found && 'value' in found) return { value: { result: resultText(found.value.result), logs: found.value.logs } };
  return 'problem' in shared ? shared : { problem: `Claude Code keeps ${REPORT} only for another launch of this run.` };
}

/** `transcriptDir` is `subagents/workflows/<runId>` in the conversation's folder. */
export const sharedReportPath = ({ transcriptDir, runId }: Run): string | undefined =>
  transcriptDir && runId && join(transcriptDir, '../../../workflows', `${encodeURIComponent(runId)}.json`);

/** A resume looks for finished work only in the present conversation's folder, which a fork, a rewind and `/clear` change. */
export const isKeptWith = ({ transcriptDir }: Run, conversation: string | null): boolean =>
  transcriptDir === undefined || basename(join(transcriptDir, '../../..')) === conversation;

/** The whole of what an agent returned, of which the tree has only the start. */
export const readAgentResult = ({ transcriptDir }: Run, { agentId }: WorkflowAgent): Promise<ReadResult<string>> =>
  reading('its whole result', transcriptDir && join(transcriptDir, 'journal.jsonl'), async (file) => {
    const record = parseEach(resultRecord, (await readRecords(file)).records).findLast(
      (own) => own.agentId === agentId,
    );
    return record && (resultText(record.result) ?? '');
  });

/** The last bytes that a background command wrote. */
export const readOutput = ({ outputFile }: Task, bytes: number): Promise<ReadResult<string>> =>
  reading('its output', outputFile, async (file) => {
    const { size } = await stat(file);
    const start = Math.max(0, size - bytes);
    return (start > 0 ? '…' : '') + (await text(createReadStream(file, { start, end: size })));
  });

function resultText(result: unknown): string | null {
  if (result === undefined || result === null) return null;
  return typeof result === 'string' ? result : JSON.stringify(result, null, 2);
}
