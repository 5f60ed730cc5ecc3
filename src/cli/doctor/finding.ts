export interface Verdict {
  readonly status: 'ok' | 'warning' | 'problem';
  readonly text: string;
}

export interface Finding extends Verdict {
  readonly check: string;
}

export const ok = (text: string): Verdict => ({ status: 'ok', text });
export const warning = (text: string): Verdict => ({ status: 'warning', text });
export const problem = (text: string): Verdict => ({ status: 'problem', text });
