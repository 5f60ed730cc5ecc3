export type Pattern = string | RegExp;

export const includes = (text: string, pattern: Pattern): boolean =>
  typeof pattern === 'string' ? text.includes(pattern) : text.search(pattern) >= 0;
