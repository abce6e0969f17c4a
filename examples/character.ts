/** A village: everyone has moods and memories, and some have a brain. Usage: character.ts [villagers] [brains] */
import { Endocrine, Physiology } from '@brain/endocrine';
import { type Action, Memory, Mind } from '@brain/mind';

const [population = 50, brains = 3] = process.argv.slice(2).map(Number);
const FRAMES = 1200;
const MINUTES_A_FRAME = 1 / 60;
const THINKING_MS = 2;

const physiology = new Physiology({ events: { meal: { serotonin: 0.15, dopamine: 0.15, endorphin: 0.4 } } });
const HAPPENINGS = [
  { event: 'threat', text: 'Rook drew a knife', valence: -0.9, arousal: 0.9 },
  { event: 'meal', text: 'Rook shared his bread', valence: 0.6, arousal: 0.3 },
  { event: 'company', text: 'Wren stayed to talk', valence: 0.4, arousal: 0.2 },
];

interface Villager {
  body: Endocrine;
  memory: Memory;
  mind: Mind | null;
  doing: Action;
}

let minutes = 0;
const now = () => minutes * 60_000;

const began = performance.now();
const village: Villager[] = [];
for (let seed = 0; seed < population; seed++) {
  const persona = { traits: { sociability: seed / population } };
  const mind = seed < brains ? await Mind.create({ neurons: 1000, seed, persona, now }) : null;
  village.push({
    body: new Endocrine({ seed, physiology }),
    memory: mind?.memory ?? new Memory({ now }),
    mind,
    doing: 'idle',
  });
}
const createMs = performance.now() - began;

function befall({ body, memory, mind }: Villager, { event, text, ...feeling }: (typeof HAPPENINGS)[number]): void {
  body.feel(event);
  memory.remember({ text }, feeling);
  mind?.feel(feeling.valence < 0 ? 'threat' : 'success');
}

const thinkers = village.filter(({ mind }) => mind);
let turn = 0;

/** Each brain ticks at most once, in turn, until the time is spent. */
async function think(): Promise<void> {
  const deadline = performance.now() + THINKING_MS;
  for (let left = thinkers.length; left > 0 && performance.now() < deadline; left--) {
    const villager = thinkers[turn++ % thinkers.length];
    villager.mind?.setChemistry(villager.body.offsets());
    villager.doing = (await villager.mind?.tick())?.acted ?? villager.doing;
  }
}

const times: number[] = [];
let faces: string[] = [];
for (let frame = 0; frame < FRAMES; frame++) {
  const start = performance.now();
  minutes += MINUTES_A_FRAME;
  if (frame % 20 === 0) befall(village[(frame / 20) % population], HAPPENINGS[(frame / 20) % HAPPENINGS.length]);
  for (const { body } of village) body.advance(MINUTES_A_FRAME);
  faces = village.map(({ body }) => body.mood());
  await think();
  times.push(performance.now() - start);
}

console.table(
  village.slice(0, 6).map(({ memory, mind, doing }, i) => ({
    mood: faces[i],
    'about Rook': Number(memory.attitude('Rook').toFixed(2)),
    doing: mind ? doing : null,
  })),
);
times.sort((a, b) => a - b);
const frameMs = (share: number) => times[Math.floor(share * FRAMES)].toFixed(2);
console.log(`Created in ${createMs.toFixed(0)} ms. ${(turn / FRAMES).toFixed(1)} brains tick in a frame.`);
console.log(`A frame takes ${frameMs(0.5)} ms at the median and ${frameMs(0.99)} ms at the 99th percentile.`);
for (const { mind } of thinkers) await mind?.dispose();
