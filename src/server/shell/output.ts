/** The start and the end of what a command wrote, where the cause and the verdict usually are. */
export interface Output {
  readonly head: string;
  readonly tail: string;
  /** Of all that it wrote. */
  readonly length: number;
}

const HEAD_CHARACTERS = 10_000;
const TAIL_CHARACTERS = 20_000;

export const NO_OUTPUT: Output = { head: '', tail: '', length: 0 };

export function addOutput({ head, tail, length }: Output, text: string): Output {
  const room = HEAD_CHARACTERS - head.length;
  return {
    head: head + text.slice(0, room),
    tail: (tail + text.slice(room)).slice(-TAIL_CHARACTERS),
    length: length + text.length,
  };
}

export function outputText({ head, tail, length }: Output): string {
  const missing = length - head.length - tail.length;
  // A cut can fall inside a surrogate pair, which the API would refuse.
  return missing === 0 ? head + tail : `${head}\n[${missing} characters left out]\n${tail}`.toWellFormed();
}
