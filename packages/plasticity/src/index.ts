export { defineSynapse, InputError, type SynapseDefinition, type SynapseModel } from '@brain/compute';
export { collisionLoad, equivalentRate, type Saturation, saturation } from './capacity.ts';
export {
  type AverageDefinition,
  BOUNDS,
  defineRule,
  type LearningRule,
  type Limits,
  type RuleDefinition,
  type RuleOptions,
} from './define.ts';
export type { Slowing } from './kernel.ts';
export {
  antiHebb,
  type BcmOptions,
  bcm,
  hebb,
  oja,
  type StdpOptions,
  stdp,
  type ThreeFactorOptions,
  threeFactor,
} from './rules.ts';
export { type Lesson, Teacher, type TeacherOptions } from './teacher.ts';
