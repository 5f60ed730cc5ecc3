// `mullion runs` and `mullion runs stop`.
import type { Link } from '../../link/link.ts';
import type { Result } from '../../server/contract.ts';
import { Refusal } from '../../system/refusal.ts';
import { formatClock, formatCount, oneLine } from '../../text/format.ts';
import { progressText } from '../../workflow/labels.ts';
import { hasEnded } from '../../workflow/run.ts';
import { elapsed } from '../../workflow/timeline.ts';
import { type CliCommand, withLink } from '../command.ts';
import { printResult, printStderr, printTable } from '../print.ts';

type ListedRun = Result<'runs'>[number];

const HEADINGS = ['ID', 'NAME', 'SESSION', 'STATUS', 'AGENTS', 'FAILED', 'TOKENS', 'TIME'];

const stopRunCommand: CliCommand<{ run: string }> = {
  command: 'stop <run>',
  describe: 'Stop a run',
  builder: (yargs) =>
    yargs.positional('run', { type: 'string', demandOption: true, describe: 'Its id, runId or name' }),
  handler: (args) => withLink(args, async (link) => printResult(args, await stopRun(link, args.run))),
};

export const runsCommand: CliCommand = {
  command: 'runs',
  describe: 'List workflow runs, or stop one',
  builder: (yargs) => yargs.command(stopRunCommand),
  handler: (args) =>
    withLink(args, async (link) => {
      const runs = await link.call('runs', {});
      if (runs.length === 0 && !args.json) return printStderr('No workflow has run in an open session.');
      await printTable(args, runs.map(toJson), [HEADINGS, ...runs.map((listed) => toCells(listed, link.now()))]);
    }),
};

async function stopRun(link: Link, name: string): Promise<object> {
  const listed = findRunning(await link.call('runs', {}), name);
  await link.call('stopTask', { session: listed.session.id, page: listed.page, id: listed.id });
  return { id: listed.run.taskId, session: listed.session.id, name: listed.run.name };
}

/** Finds the one run in flight with this id or name. A name or a `runId` may stand for several launches. */
function findRunning(runs: readonly ListedRun[], name: string): ListedRun {
  const named = runs.filter(({ run }) => [run.taskId, run.runId, run.name].includes(name));
  const [listed, ...others] = named.filter(({ run }) => !hasEnded(run.status));
  if (named.length === 0) throw new Refusal(`No run is called ${name}. \`mullion runs\` lists them.`);
  if (!listed) throw new Refusal(`${name} has already ended (${named.at(-1)?.run.status}).`);
  if (others.length === 0) return listed;
  const ids = [listed, ...others].map(({ run }) => run.taskId).join(', ');
  throw new Refusal(`Several runs in flight are called ${name}. Name one by its id: ${ids}.`);
}

function toJson({ session, run }: ListedRun): object {
  const { taskId, name, status, runId = null, scriptPath = null, args = null, error = null } = run;
  const { phases, agents, counts, tokens, startedAt } = run;
  const endedAt = hasEnded(status) ? run.haltedAt : null;
  return {
    ...{ id: taskId, session: session.id, sessionName: session.name, name, status, runId, scriptPath, args },
    ...{ startedAt, endedAt, tokens, error, counts, phases, agents },
  };
}

const toCells = ({ session, run }: ListedRun, now: number): string[] => [
  run.taskId,
  oneLine(run.name),
  session.name,
  run.status,
  progressText(run.counts),
  String(run.counts.failed),
  formatCount(run.tokens),
  formatClock(elapsed(run, now)),
];
