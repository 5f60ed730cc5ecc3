import { DEFAULT_CONFIG, loadConfig } from '../config/config.ts';
import { NoServer } from '../link/channel.ts';
import { type Link, LOCAL_HOST } from '../link/link.ts';
import { openLink, whenUp } from '../link/open.ts';
import type { CliCommand } from './client.ts';
import { refuseInsideSession } from './inside-session.ts';
import { printResult } from './print.ts';

export const killServerCommand: CliCommand = {
  command: 'kill-server',
  describe: 'End the server and all work. The sessions are kept',
  handler: async (args) => {
    refuseInsideSession('end the server');
    const { host = LOCAL_HOST } = args;
    // A mistake in the config must not stand in the way.
    const config = host === LOCAL_HOST ? DEFAULT_CONFIG : await loadConfig(process.env);
    const link = openLink(host, { config, env: process.env, persistent: false, start: false });
    try {
      await endServer(link);
      printResult(args, { ended: true });
    } catch (error) {
      if (!(error instanceof NoServer)) throw error;
      printResult(args, { ended: false }, error.message);
    } finally {
      link.close();
    }
  },
};

async function endServer(link: Link): Promise<void> {
  await whenUp(link);
  const hungUp = new Promise((resolve) => link.onStatus(resolve));
  await link.call('shutdown', {}).catch((error) => {
    // It may hang up before its answer is out.
    if (link.status.state !== 'ended') throw error;
  });
  await hungUp;
}
