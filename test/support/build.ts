import { execa } from 'execa';

/** Builds dist/ once for the whole run. A failure is left to the tests that need the build, so pure ones still run. */
export default async function build(project) {
  const { failed, all } = await execa('node', ['scripts/build.js'], { reject: false, all: true });
  project.provide('buildFailure', failed ? all : '');
}
