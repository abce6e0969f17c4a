// Saves a small example of every stored format with the build in the current folder, which is a checkout of a release:
//   cd RELEASE && node PATH/TO/save.mjs OUT.zip
// The archive is never written again. `test/released.test.ts` opens it with every later version.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { CORRECTED, COURSE, FACTS, HANDBOOK, NOTES, network, picture, RECENT, STAFF } from './contents.mjs';

const require = createRequire(resolve('package.json'));
const { parseCourse } = require('@brain/curriculum');
const { Endocrine } = require('@brain/endocrine');
const { Brain, serve } = require('@brain/host');
const { openRunes } = require('@brain/memory-runes');
const { Memory, Mind } = require('@brain/mind');
const { GrowingSynapses, saveSynapses } = require('@brain/sparse');
const { zipSync } = require('fflate');

const folder = mkdtempSync(join(tmpdir(), 'released-'));
const at = (name) => join(folder, name);
const write = (name, content) => writeFileSync(at(name), content);

// School stops before the dictionary, which is outside data.
let brain = await Brain.open({ home: at('home') });
const pupil = brain;
await brain.school({ onProgress: ({ label }) => label === 'pre-k sums' && pupil.close() }).catch(() => {});
await pupil.close();

brain = await Brain.open({ home: at('home') });
await brain.readText(HANDBOOK, { name: 'handbook.md' });
await brain.readText(STAFF, { name: 'staff.csv' });
for (const fact of [...FACTS, ...CORRECTED.flat()]) await brain.tell(fact);
await brain.enrol(await parseCourse(COURSE, 'bees.md'), { source: 'course:bees' });
for (const shape of ['bars', 'stripes']) await brain.see(picture(require('pngjs'), shape), { label: shape });
await brain.close();

const persona = { name: 'Ada', about: ['I mend clocks.'] };
await (await serve({ home: at('home'), port: 0, school: false, neurons: 1000, persona })).close();

// These stay in the journal.
brain = await Brain.open({ home: at('home') });
for (const fact of RECENT) await brain.tell(fact);
await brain.correct('The van is parked behind the bakery.', 'Our van needs new tyres.');
const sources = await brain.sources();
write('home.json', JSON.stringify({ sources, runes: (await brain.runes()).items, report: await brain.report() }));
write('export.brain', await brain.export());
await brain.close();

const runes = openRunes({ path: at('runes.db'), clock: () => Date.UTC(2026, 11, 1) });
const ids = NOTES.map((note) => runes.inscribe(note).id);
runes.recall('gateway port');
runes.actOn([ids[1]], { task: 'deploy' });
runes.supersede(ids[2], { text: 'Releases are cut on Thursdays' });
runes.reject(ids[3], 'never true');
runes.within('other').inscribe({ text: 'The other project uses Zig' });
write('runes.jsonl', runes.export());
runes.close();

const run = await network(require('@brain/neurons'), require('@brain/plasticity')).compile({ backend: 'reference' });
await run.advance(50);
write('network.checkpoint', await run.checkpoint());
write('network.json', JSON.stringify((await run.advance(50)).spikes));
run.dispose();

const synapses = new GrowingSynapses();
synapses.append(synapses.addSources(), 7, 0.25);
write('synapses.safetensors', saveSynapses(synapses));

const mind = await Mind.create({ neurons: 1000, seed: 1, persona: { name: 'Ada' }, now: () => 0 });
mind.perceive({ text: 'A wolf is at the gate' });
await mind.tick();
write('mind.safetensors', await mind.save());
await mind.dispose();

const memory = new Memory({ now: () => 0 });
memory.remember({ text: "The player didn't pay for Zoë's eggs" }, { valence: -0.9, arousal: 0.9 });
write('memory.json', JSON.stringify(memory.save()));

const body = new Endocrine({ seed: 1 });
body.feel('threat', 1);
body.advance(10);
write('chemistry.json', JSON.stringify({ saved: body.save(), levels: body.levels() }));

execFileSync('node_modules/.bin/brain', ['pool', 'init', '--home', at('pooled')]);

const files = readdirSync(folder, { recursive: true }).filter((name) => statSync(at(name)).isFile());
const entries = files.map((name) => [name, readFileSync(at(name))]);
writeFileSync(process.argv[2], zipSync(Object.fromEntries(entries), { level: 9 }));
