import { sourceOf } from '../../../src/screen/text/spans.ts';

/** The text that rows were made from, without wrap breaks or indent. */
export const rowsSource = (rows) =>
  rows.map((row, index) => (index > 0 ? (row.joiner ?? '\n') : '') + sourceOf(row)).join('');
