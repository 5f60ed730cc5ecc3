// The small shop project that the tour works on.
import type { Files } from '../sandbox.ts';

/** Named from the scratch home, so that no script can touch a folder of the user's in which they start a session. */
export const inProject = (file: string): string => `~/shop/${file}`;

export const RELEASE_COMMAND = inProject('release.sh');

export const ROUNDING_FIX = {
  old_string: 'return sum * (1 - discount);',
  new_string: 'return Math.round(sum * (1 - discount));',
};

const CART = `/** The price of a cart, in cents. */
export function total(items, discount = 0) {
  const sum = items.reduce((cents, item) => cents + item.cents * item.count, 0);
  ${ROUNDING_FIX.old_string}
}
`;

const GATE = {
  gate: 'release',
  question: 'How should this ship?',
  statement: 'The last release was 1.4.2.',
  options: [
    { key: 'm', word: 'minor', head: 'Minor', tail: '1.5.0', recommended: true },
    { key: 'p', word: 'patch', head: 'Patch', tail: '1.4.3' },
    { key: 'w', word: 'wait', head: 'Wait', tail: 'not today' },
  ],
};

const RELEASE = `#!/bin/sh
if [ "$WORKFLOWS_GATE_SURFACE" = 1 ]; then
  echo '=== GATE (release) ==='
  echo '${JSON.stringify(GATE)}'
fi
echo '=== MENU: release ==='
echo '${GATE.question} Answer minor, patch or wait.'
`;

export const PROJECT_FILES: Files = {
  'README.md': '# Shop\n\nThe checkout of a small shop. Prices are whole cents.\n',
  'CHANGELOG.md': '# Changelog\n\n- Carts\n',
  'src/cart.js': CART,
  'release.sh': RELEASE,
  '.claude/settings.json': JSON.stringify({ permissions: { allow: [`Bash(${RELEASE_COMMAND})`] } }),
};
