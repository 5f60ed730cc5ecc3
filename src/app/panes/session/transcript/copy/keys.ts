// The key bindings of copy mode.
import { latinKey } from '../../../../../screen/input/keys.ts';
import type { Environment } from '../../../../../system/paths.ts';

/** What each key does in copy mode: tmux's name for it, its vi keys, and its emacs keys. */
const BINDINGS = {
  'cursor-left': [['h', 'left', 'backspace'], ['ctrl+b']],
  'cursor-right': [['l', 'right'], ['ctrl+f']],
  'cursor-up': [['k', 'up'], ['ctrl+p']],
  'cursor-down': [['j', 'down'], ['ctrl+n']],
  'start-of-line': [['0', 'home'], ['ctrl+a']],
  'back-to-indentation': [['^'], ['alt+m']],
  'end-of-line': [['$', 'end'], ['ctrl+e']],
  'next-word': [['w', 'W'], []],
  'next-word-end': [['e', 'E'], ['alt+f']],
  'previous-word': [['b', 'B'], ['alt+b']],
  'next-paragraph': [['}'], ['alt+}']],
  'previous-paragraph': [['{'], ['alt+{']],
  'next-target': [['tab'], []],
  'previous-target': [['shift+tab'], []],
  'top-line': [['H'], ['alt+R']],
  'middle-line': [['M'], ['alt+r']],
  'bottom-line': [['L'], []],
  'scroll-up': [['ctrl+y', 'K'], ['ctrl+up']],
  'scroll-down': [['ctrl+e', 'J'], ['ctrl+down']],
  'halfpage-up': [['ctrl+u'], ['alt+up']],
  'halfpage-down': [['ctrl+d'], ['alt+down']],
  'page-up': [['ctrl+b', 'pageup'], ['alt+v']],
  'page-down': [['ctrl+f', 'pagedown'], ['ctrl+v']],
  'history-top': [['g', 'ctrl+home'], ['alt+<']],
  'history-bottom': [['G', 'ctrl+end'], ['alt+>']],
  'begin-selection': [['space', 'v'], ['ctrl+space']],
  'select-line': [['V'], []],
  'other-end': [['o'], []],
  'clear-selection': [['escape'], ['ctrl+g']],
  'copy-selection': [['y'], ['alt+w', 'ctrl+w']],
  confirm: [['enter'], []],
  'search-backward': [['?'], ['ctrl+r']],
  'search-forward': [['/'], ['ctrl+s']],
  'search-again': [['n'], []],
  'search-reverse': [['N'], []],
  'open-all': [['ctrl+o'], []],
  cancel: [['q', 'ctrl+c'], []],
} as const satisfies Record<string, readonly [readonly string[], readonly string[]]>;

export type CopyAction = keyof typeof BINDINGS;

/** Both sets work at once. Where they clash the user's editor decides, as it does in tmux. */
export function copyAction(key: string, env: Environment): CopyAction | undefined {
  const prefersVi = /vi[^/]*$/.test(env.VISUAL || env.EDITOR || '');
  const boundIn = (set: 0 | 1): CopyAction | undefined =>
    (Object.keys(BINDINGS) as CopyAction[]).find((action) =>
      BINDINGS[action][set].some((name) => name === latinKey(key)),
    );
  return prefersVi ? (boundIn(0) ?? boundIn(1)) : (boundIn(1) ?? boundIn(0));
}
