import { dot } from '@brain/text/maths';

const CAPACITY = 200;
const JUST_SAID = 24;
/** Unrelated words meet at about 0.125 in the pools, by chance. */
const RELATED = 0.25;

const fresh = () => ({
  heard: [] as { word: string; code: number[] }[],
  said: [] as string[],
  theme: null as number[] | null,
});

/** The words that it has met lately, from which the workspace favours some. */
export class Vocabulary {
  constructor(readonly state = fresh()) {}

  hear(word: string, code: number[]): void {
    const others = this.state.heard.filter((entry) => entry.word !== word);
    this.state.heard = [...others.slice(1 - CAPACITY), { word, code }];
  }

  say(words: readonly string[]): void {
    this.state.said = [...this.state.said, ...words].slice(-JUST_SAID);
  }

  /** Words near `content` that were not just said, nearest first. */
  related(content: number[], limit = 5): string[] {
    return this.state.heard
      .map(({ word, code }) => ({ word, nearness: dot(code, content) }))
      .filter(({ word, nearness }) => nearness > RELATED && !this.state.said.includes(word))
      .sort((a, b) => b.nearness - a.nearness)
      .slice(0, limit)
      .map(({ word }) => word);
  }
}
