// Stands in for string-width in the client's bundle. Its emoji tables take 20 ms to load, Ink calls it for every
// character that it draws, and most text has no need of it.
import { stripVTControlCharacters } from 'node:util';
import { isNarrow } from '../../src/screen/measure.ts';

export default function stringWidth(text, options) {
  const plain = stripVTControlCharacters(text ?? '');
  return isNarrow(plain) ? plain.length : require('string-width').default(text, options);
}
