import * as z from 'zod';
import { type Frame, REQUEST_MEGABYTES } from './frames.ts';

export const REQUEST_DEPTH = 256;
const REQUEST_VALUES = 1_000_000;

const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');
const ID_AT_START = /^\{(?:"jsonrpc":"2\.0",)?"id":(\d+)/;
const ID_BYTES = 64;

const requestSchema = z.object({
  id: z.union([z.number(), z.string()]).optional(),
  method: z.string(),
  params: z.unknown().optional(),
});

/** Without an id it is a notification. */
export type Request = z.infer<typeof requestSchema>;

export interface Refused {
  readonly id: number;
  readonly refusal: string;
}

/** Throws if the frame is no request at all. */
export function parseRequest({ body, isTooLarge }: Frame): Request | Refused {
  const refusal = isTooLarge ? `The request is over ${REQUEST_MEGABYTES} MB.` : faultOfShape(body);
  if (!refusal) return requestSchema.parse(JSON.parse(body.toString()));
  const id = ID_AT_START.exec(body.toString('latin1', 0, ID_BYTES))?.[1];
  if (id === undefined) throw new Error(refusal);
  return { id: Number(id), refusal };
}

/** Checked before parsing: small values take many times their bytes in memory, and deep ones overflow the stack. */
function faultOfShape(json: Buffer): string | undefined {
  let [depth, values, inString] = [0, 0, false];
  for (let index = 0; index < json.length; index++) {
    const byte = json[index];
    if (byte === QUOTE) inString = !inString;
    else if (inString) index += byte === BACKSLASH ? 1 : 0;
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) depth--;
    else if (byte === COMMA || byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      if (byte !== COMMA && ++depth > REQUEST_DEPTH) return `The request is nested over ${REQUEST_DEPTH} deep.`;
      if (++values > REQUEST_VALUES) return 'The request holds over a million values.';
    }
  }
  return undefined;
}
