// Builds whenever npm prepares the package: after `npm ci`, before `npm pack`, and in an install from git.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// In a global install from git, npm hands its own --global to the step that should have fetched the build tools.
if (!existsSync('node_modules/esbuild')) {
  const flags = ['--global=false', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  execFileSync(process.execPath, [process.env.npm_execpath, 'ci', ...flags], { stdio: 'inherit' });
}

await import('./build.js');
