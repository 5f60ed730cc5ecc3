// The demo's background process. It plays the model, and outlives the terminal so that a closed one loses nothing.
import { errorText } from '../text/format.ts';
import { Keeper } from './keeper.ts';
import { ScriptedModel } from './model/model.ts';
import { createSandbox } from './sandbox.ts';
import { PROJECT_FILES } from './tour/project.ts';
import { startTour } from './tour/tour.ts';
import type { Readiness, Welcome } from './visit.ts';

const [, , folder = ''] = process.argv;

try {
  const keeper = await Keeper.claim(folder, prepare);
  await keeper.ready;
  report({});
} catch (error) {
  report({ failure: errorText(error) });
}

async function prepare(): Promise<Welcome> {
  const model = await ScriptedModel.start();
  const claude = process.env.MULLION_CLAUDE;
  const sandbox = createSandbox(folder, { modelUrl: model.url, files: PROJECT_FILES, claude });
  // On macOS this also keeps Claude Code away from the user's own entry in the keychain.
  const separate = { ...sandbox, env: { ...sandbox.env, CLAUDE_CONFIG_DIR: sandbox.home } };
  return { sandbox: separate, opening: await startTour(model, separate) };
}

function report(readiness: Readiness): void {
  // The callback takes the error of a parent that has already gone.
  process.send?.(readiness, () => {});
}
