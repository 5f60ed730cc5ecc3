// A question as plain text, for the command line.
import { rowName } from './answer.ts';
import type { Choice, Detail, Question, Step, TypedRow } from './question.ts';

/** The whole of a question as plain text, with the names that `mullion answer` takes. */
export function questionText({ asker, steps }: Question): string {
  return [...(asker ? [`${asker} asks:`] : []), ...steps.flatMap(stepLines)].join('\n');
}

export function detailText(detail: Detail): string {
  if (detail.kind !== 'diff') return detail.text;
  const marked = (text: string, mark: string): string[] => (text ? [indent(text.replace(/\n$/, ''), mark)] : []);
  return [detail.path, ...marked(detail.before, '- '), ...marked(detail.after, '+ ')].join('\n');
}

function stepLines({ statement, title, details = [], choices, typed = [], multiple }: Step): string[] {
  return [
    ...(statement ? [statement] : []),
    multiple ? `${title} (one or more, joined with commas)` : title,
    ...details.map((detail) => indent(detailText(detail), '    ')),
    ...choices.flatMap((choice) => rowLines(rowName(choice), choiceText(choice), choice)),
    ...typed.flatMap((row) => rowLines(row.label, `${row.description} (send as a message)`, row)),
  ];
}

function choiceText({ head, tail, cue, holder, struck, recommended }: Choice): string {
  const label = tail ? `${head} — ${tail}` : head;
  return [struck ? `~~${label}~~` : label, cue, holder, recommended && 'recommended'].filter(Boolean).join(' · ');
}

const rowLines = (name: string, text: string, { detail }: Choice | TypedRow): string[] => [
  `  ${name}  ${text}`,
  ...(detail ? [indent(detail, '      ')] : []),
];

const indent = (text: string, prefix: string): string => prefix + text.replaceAll('\n', `\n${prefix}`);
