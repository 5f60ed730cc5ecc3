import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Decoder, ESCAPE_WAIT_MS, SEQUENCE_WAIT_MS } from '../../../src/screen/input/decode.ts';

function decode(...chunks) {
  const decoder = new Decoder();
  return [...chunks.flatMap((chunk) => decoder.feed(Buffer.from(chunk))), ...decoder.expire()];
}

const names = (events) => events.map((event) => event.name ?? event.type).join(' ');
const pasted = (text) => `\x1b[200~${text}\x1b[201~`;
const byteByByte = (bytes) => [...Buffer.from(bytes)].map((byte) => [byte]);

// biome-ignore format: a table
const KEYS = Object.entries({
  'aA%é漢🙂 ': 'a A % é 漢 🙂 space',
  '\r\n\t\x7f\b\x00\x1f\x02': 'enter ctrl+j tab backspace backspace ctrl+space ctrl+_ ctrl+b',
  '\x1b': 'escape',
  '\x1b\x1b': 'escape escape',
  '\x1b[27u\x1b[27u': 'escape escape',
  '\x1bb\x1b1\x1b\r\x1b\x7f\x1b\x02\x1bé': 'alt+b alt+1 alt+enter alt+backspace ctrl+alt+b alt+é',
  '\x1b[': 'alt+[',
  '\x1bPa': 'alt+P a',
  '\x1b[A\x1bOB\x1b[1;5C\x1b[1;3D\x1b\x1b[D\x1b[1;8H': 'up down ctrl+right alt+left alt+left ctrl+alt+shift+home',
  '\x1b[Z\x1b[9;2u\x1b[3~\x1b[5;2~\x1bOP\x1b[24~': 'shift+tab shift+tab delete shift+pageup f1 f12',
  '\x1b[13;2u\x1b[27;2;13~\x1b[57414u': 'shift+enter shift+enter enter',
  '\x1b[98;5u\x1b[27;5;98~\x1b[98;133u\x1b[1080::98;5u': 'ctrl+b ctrl+b ctrl+b ctrl+b',
  '\x1b[1080;5u\x1b[27;5;1080~\x1b[1093;5u\x1bзи': 'ctrl+b ctrl+b escape alt+p и',
  '\x1b[32;5u\x1b[45:95;6u\x1b[27;6;95~\x1b[106;5u': 'ctrl+space ctrl+_ ctrl+_ ctrl+j',
  '\x1b[27;2;65~\x1b[27;2;37~\x1b[44:60;4u\x1b[97;6u': 'A % alt+< ctrl+shift+a',
  '\x1b\x1b[<0;1;1M': 'escape mouse',
  '\x1b[1;\x03': 'ctrl+c',
  '\x1b[99;9u\x1b[57441u\x1b[99999999u\x9b': '',
  '\x1b[?62;4c\x1b[12;40R\x1b]11;rgb:0/0/0\x07\x1bP>|tmux 3.3a\x1b\\\x1b[?1u\x1b[M !!x': 'x',
});

test.each(KEYS)('%j is %s, however it is split', (bytes, expected) => {
  expect(names(decode(bytes))).toBe(expected);
  expect(names(decode(...byteByByte(bytes)))).toBe(expected);
});

test('only keys that type have text', () => {
  const texts = decode('a \x1b[27;2;65~\x1b[32;2u\x1b[57400u\x1ba\x01\r').map((key) => key.text);
  expect(texts).toEqual(['a', ' ', 'A', ' ', '1', undefined, undefined, undefined]);
});

test('the left button and the wheel are reported from zero, and other buttons are not', () => {
  const reports = ['0;1;1M', '32;300;2M', '0;3;4m', '64;1;1M', '81;1;1M', '2;1;1M', '66;1;1M'];
  expect(decode(...reports.map((report) => `\x1b[<${report}`))).toEqual([
    { type: 'mouse', action: 'press', x: 0, y: 0 },
    { type: 'mouse', action: 'drag', x: 299, y: 1 },
    { type: 'mouse', action: 'release', x: 2, y: 3 },
    { type: 'mouse', action: 'wheel-up', x: 0, y: 0 },
    { type: 'mouse', action: 'wheel-down', x: 0, y: 0 },
  ]);
});

test('focus and mode reports', () => {
  expect(decode('\x1b[I\x1b[O\x1b[?69;2$y\x1b[?69;0$y')).toEqual([
    { type: 'focus', focused: true },
    { type: 'focus', focused: false },
    { type: 'mode', mode: 69, isSupported: true },
    { type: 'mode', mode: 69, isSupported: false },
  ]);
});

test('Esc waits briefly, and what is plainly a sequence waits long', () => {
  const decoder = new Decoder();
  const waits = ['\x1b', '[1;', '5C'].map((chunk) => decoder.feed(Buffer.from(chunk)) && decoder.wait);
  expect(waits).toEqual([ESCAPE_WAIT_MS, SEQUENCE_WAIT_MS, undefined]);
});

test('any bytes give the same events however they are split, and no key types a control code', async () => {
  const piece = fc.oneof(
    fc.constantFrom(...'\x1b\x1b\x1b[[O;:<M~u]P\\\x07120', '\x1b[200~', '\x1b[201~', ...KEYS.map(([bytes]) => bytes)),
    fc.uint8Array({ maxLength: 4 }),
  );
  const property = fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), (pieces) => {
    const bytes = Buffer.concat(pieces.map((each) => Buffer.from(each)));
    const events = decode(bytes);
    expect(decode(...byteByByte(bytes))).toEqual(events);
    expect(events.filter((event) => event.type === 'key' && /\p{Control}/u.test(event.name))).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

describe('a paste', () => {
  test('is exact when split at any byte', () => {
    const bytes = Buffer.from(`${pasted('\ufeff漢🙂\r\na\rb\n\t\x03\x1b[201\x1b[A\x1b')}x`);
    for (let cut = 0; cut <= bytes.length; cut++) {
      expect(decode(bytes.subarray(0, cut), bytes.subarray(cut))).toEqual([
        { type: 'paste', text: '\ufeff漢🙂\na\nb\n\t\x03\x1b[201\x1b[A\x1b' },
        { type: 'key', name: 'x', text: 'x' },
      ]);
    }
  });

  test('gets back the line ends that tmux sends as extended keys', () => {
    expect(decode(pasted('a\x1b[106;5ub\r\x1b[27;5;106~c'))).toEqual([{ type: 'paste', text: 'a\nb\nc' }]);
  });

  test('of 20 MB arrives whole from small chunks', () => {
    const chunks = new Array(20_000).fill(`${'x'.repeat(999)}\r`);
    const [{ text }] = decode('\x1b[200~', ...chunks, '\x1b[201~');
    expect(text === `${'x'.repeat(999)}\n`.repeat(20_000)).toBe(true);
  });

  test.each([1, 2, 4, 8, 11])('never presses Enter when the link stalls after %i bytes', (cut) => {
    const [decoder, bytes] = [new Decoder(), Buffer.from(pasted('a\rb\r'))];
    decoder.feed(bytes.subarray(0, cut));
    decoder.expire();
    expect(decoder.feed(bytes.subarray(cut))).toEqual([{ type: 'paste', text: 'a\nb\n' }]);
  });

  test('that lost its end gives way to Ctrl+C', () => {
    const decoder = new Decoder();
    decoder.feed(Buffer.from('\x1b[200~half'));
    decoder.expire();
    expect(decoder.feed(Buffer.from('\x03'))).toEqual([{ type: 'paste', text: 'half' }]);
    expect(names(decoder.feed(Buffer.from('a')))).toBe('a');
  });
});
