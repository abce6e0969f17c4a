export { Cortex, type CortexOptions, type CortexState } from './cortex.ts';
export * from './public.ts';
