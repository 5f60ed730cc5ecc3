// Stands in for marked in the client's bundle. It builds all its patterns as it loads, and a new session has no Markdown.
export class Marked {
  #options;
  #real;

  constructor(options) {
    this.#options = options;
  }

  lexer(markdown) {
    this.#real ??= new (require('marked').Marked)(this.#options);
    return this.#real.lexer(markdown);
  }
}
