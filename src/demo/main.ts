// The demo's background process. It plays the model, and outlives the terminal so that a closed one loses nothing.
import { errorText } from '../text/format.ts';
import type { DemoInfo, StartResult } from './client.ts';
import { ScriptedModel } from './model/model.ts';
import { createSandbox } from './sandbox.ts';
import { DemoServer } from './server.ts';
import { PROJECT_FILES } from './tour/project.ts';
import { startTour } from './tour/tour.ts';

const [, , folder = ''] = process.argv;

try {
  const server = await DemoServer.claim(folder, prepare);
  await server.ready;
  report({});
} catch (error) {
  report({ failure: errorText(error) });
}

async function prepare(): Promise<DemoInfo> {
  const model = await ScriptedModel.start();
  const claude = process.env.MULLION_CLAUDE;
  const sandbox = createSandbox(folder, { modelUrl: model.url, files: PROJECT_FILES, claude });
  // On macOS this also keeps Claude Code away from the user's own entry in the keychain.
  const separate = { ...sandbox, env: { ...sandbox.env, CLAUDE_CONFIG_DIR: sandbox.home } };
  return { sandbox: separate, opening: await startTour(model, separate) };
}

function report(result: StartResult): void {
  // The callback takes the error of a parent that has already gone.
  process.send?.(result, () => {});
}
