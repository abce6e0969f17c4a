/** Times one frame of a crowd's chemistry. Usage: crowd.ts [characters] */
import { Endocrine } from '../src/index.ts';

const characters = Number(process.argv[2] ?? 500);
const FRAMES = 7200;
const EVENTS = ['threat', 'praise', 'surprise', 'company'];
const crowd = Array.from({ length: characters }, (_, seed) => new Endocrine({ seed, substances: true, maturity: 1 }));
for (const [i, character] of crowd.entries()) if (i % 4 === 0) character.offer('alcohol', { from: 'friend' });

const times: number[] = [];
let checksum = 0;
for (let frame = 0; frame < FRAMES; frame++) {
  const start = performance.now();
  for (let i = 0; i < characters; i++) {
    // A game minute passes each second at 60 frames a second, and each character has an event every ten of them.
    if ((frame + i) % 600 === 0) crowd[i].feel(EVENTS[(Math.floor(frame / 600) + i) % EVENTS.length], 0.5);
    crowd[i].advance(1 / 60);
    checksum += crowd[i].effects().arousal + crowd[i].mood().length;
  }
  times.push(performance.now() - start);
}
times.sort((a, b) => a - b);
const ms = (share: number) => Number(times[Math.floor(share * FRAMES)].toFixed(3));
console.log({ characters, medianMs: ms(0.5), p99Ms: ms(0.99), checksum });
