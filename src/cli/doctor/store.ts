import { accessSync, constants, existsSync } from 'node:fs';
import { StateFile } from '../../store/state-file.ts';
import { errorText } from '../../text/format.ts';
import { ok, problem, type Verdict, warning } from './finding.ts';

/** Only reads: opening the store would repair it, which is the server's job. */
export function checkStore(folder: string): Verdict {
  if (!existsSync(folder)) return ok(`${folder}, to be made on first use`);
  try {
    accessSync(folder, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    return problem(`Expected a folder that you can write to: ${errorText(error)}`);
  }
  const file = new StateFile(folder);
  file.refuseIfNewer();
  return file.isDamaged()
    ? warning(`${file.path} is damaged. The next server rebuilds it from the journals.`)
    : ok(folder);
}
