import { test } from 'vitest';
import { ComposerList } from '../../src/components/composer-list.tsx';
import { ComposerStatus } from '../../src/components/composer-status.tsx';
import { drawComponent, expectSnapshot } from '../support/component.tsx';

test('a list of files shows the page with the selection, and the end of a long path', async () => {
  const names = ['a.ts', 'b.ts', 'c.ts', 'src/', 'packages/checkout/src/payments/providers/card.ts', 'z.ts'];
  const entries = names.map((name) => ({ name }));
  const list = <ComposerList kind="file" entries={entries} selected={4} width={40} height={3} onPick={() => {}} />;
  await expectSnapshot('composer/files', drawComponent(list, 40));
});

test('a refusal is shown whole, and the rest on a line each', async () => {
  const status = (
    <ComposerStatus
      refusal="Not sent: 100 messages are queued already. Let Claude catch up."
      running="npm run build && npm test"
      sending="Kept until box is back: 2 messages"
      hint="Draft set aside."
      width={40}
    />
  );
  await expectSnapshot('composer/status', drawComponent(status, 40));
});
