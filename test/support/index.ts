export { Hold } from '../../src/demo/model/hold.ts';
export { bash, tool } from '../../src/demo/model/step.ts';
export { agents, workflow, workflowScript } from '../../src/demo/model/workflow.ts';
export { familyOf, isAlive, NOBODY, survivorsOf } from './processes.ts';
export { until } from './until.ts';
export { createWorld, MULLION } from './world.ts';
