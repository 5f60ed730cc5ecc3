export { bash, Hold, tool } from '../../src/demo/model/scripts.ts';
export { agents, workflow, workflowScript } from '../../src/demo/model/workflow.ts';
export { familyOf, isAlive, NOBODY, survivorsOf } from './processes.ts';
export { until } from './until.ts';
export { createWorld, MULLION } from './world.ts';
