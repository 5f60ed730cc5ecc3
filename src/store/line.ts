import { crc32 } from 'node:zlib';
import { parseJson } from '../text/json.ts';

const CHECKSUM = ',"crc":';

/** A JSON object on one line, whose last field is a checksum of the rest. */
export function seal(value: object): string {
  const json = JSON.stringify(value);
  return `${json.slice(0, -1)}${CHECKSUM}${crc32(json)}}\n`;
}

/** What `seal` was given, or nothing if the line has changed since. */
export function unseal(line: string): unknown {
  const end = line.lastIndexOf(CHECKSUM);
  const json = `${line.slice(0, end)}}`;
  return line.slice(end) === `${CHECKSUM}${crc32(json)}}` ? parseJson(json) : undefined;
}
