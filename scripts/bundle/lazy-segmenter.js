// Stands in for Intl.Segmenter in the client's bundle. Ink's libraries each make one as they load, which reads ICU's
// tables, and run it over every line, though most lines are plainly one character to a unit.
import { hasAgreedWidth } from '../../src/screen/measure.ts';

const { Segmenter } = Intl;

class LazySegmenter {
  #options;
  #real;

  constructor(...options) {
    this.#options = options;
  }

  segment(input) {
    const isByGrapheme = (this.#options[1]?.granularity ?? 'grapheme') === 'grapheme';
    if (isByGrapheme && hasAgreedWidth(input.replace(/[\x1b\n]/g, ''))) {
      const segments = input.split('').map((segment, index) => ({ segment, index, input }));
      return Object.assign(segments, { containing: (index) => segments[index] });
    }
    this.#real ??= new Segmenter(...this.#options);
    return this.#real.segment(input);
  }
}

export { LazySegmenter as 'Intl.Segmenter' };
