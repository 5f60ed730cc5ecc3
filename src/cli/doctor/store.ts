import { accessSync, constants, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { refuseNewer } from '../../store/files.ts';
import { STATE_VERSION } from '../../store/store.ts';
import { errorText } from '../../text/format.ts';
import { parseJson } from '../../text/json.ts';
import { ok, problem, type Verdict, warning } from './finding.ts';

/** Only reads: opening the store would repair it, which is the server's job. */
export function checkStore(folder: string): Verdict {
  if (!existsSync(folder)) return ok(`${folder}, to be made on first use`);
  try {
    accessSync(folder, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    return problem(`Expected a folder that you can write to: ${errorText(error)}`);
  }
  const path = join(folder, 'state.json');
  if (!existsSync(path)) return ok(folder);
  const { version } = Object(parseJson(new TextDecoder().decode(readFileSync(path))));
  refuseNewer(path, version, STATE_VERSION);
  return version ? ok(folder) : warning(`${path} is damaged. The next server rebuilds it from the journals.`);
}
