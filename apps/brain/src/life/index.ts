export type { Action, ClusterName } from '@brain/mind';
export { Life } from './life.ts';
export type { Anatomy, Chemistry, LifeEvent, LifeOptions, LifeSnapshot, SpeechState, Thought } from './types.ts';
