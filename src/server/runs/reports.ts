export { runFeature } from './feature.ts';
