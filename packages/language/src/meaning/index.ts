export { isContentWord, isWord } from './content.ts';
export { Meaning } from './meaning.ts';
export { Topic } from './topic.ts';
export { addScaled, cosine, dot, normalise } from './vector.ts';
export { builtInVectors, parseVectors, subwordVector, type Vectors } from './vectors.ts';
