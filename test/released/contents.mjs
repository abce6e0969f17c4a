// What `save.mjs` stores, and so what must come back.

export const HANDBOOK = `# Handbook

## Boiler

The boiler was fitted in 2019. Its manual is at docs/heating/boiler_v2.pdf, and the café doesn't have a copy.

Before a service, do these things:

- Close the blue valve.
- Write to repairs@example.org.

\`\`\`
boilerctl --reset
\`\`\`
`;

export const STAFF = 'name,role,born\nMina Okoye,baker,1988\nLeo Marsh,driver,1975\n';

export const COURSE = `# Bees

## Lesson

- A skep is a beehive made of straw.

| hive | queen |
| --- | --- |
| North | Maud |
| St. Ann's | Edith |

## Exam

- Who is the queen of North? => Maud
`;

export const FACTS = ['The spare key is under the blue pot.', 'I like tea.', 'I like jazz.'];
export const CORRECTED = [['Anna lives in Oslo.', 'Anna lives in Bergen.']];

/** The first release took the second for a repeat, and the boat and the new code for corrections. */
export const RECENT = [
  'Tom built a shed.',
  'Tom built a shed',
  'Our van needs new tyres.',
  'Tom built a boat.',
  'Jazz is something that I like.',
  'My locker code is 1234. My desk is on floor 2.',
  'Actually, my locker code is 4321.',
];

export const NOTES = [
  { text: 'The gateway listens on port 9000', tags: ['network'], source: 'setup' },
  { text: 'The gateway listens on port 9443', symbol: 'startGateway', type: 'decision' },
  { text: 'Releases are cut on Mondays', thread: 'planning' },
  { text: 'The cache never expires', thread: 'planning' },
  { text: 'parseConfig reads src/app_settings.json, in C++ too' },
  { text: '今天玩成语接龙游戏 at the café' },
];

export function picture({ PNG }, shape) {
  const image = new PNG({ width: 32, height: 32 });
  for (let i = 0; i < 32 * 32; i++) {
    const place = shape === 'bars' ? i % 32 : i >> 5;
    image.data.fill(place & 4 ? 255 : 0, 4 * i, 4 * i + 3)[4 * i + 3] = 255;
  }
  return PNG.sync.write(image);
}

export function network({ Network, rulkov }, { stdp }) {
  const net = new Network({ dt: 1, seed: 7 });
  const cells = net.population('cells', 100, rulkov({ noise: 5 }));
  net.connect(cells, cells, { fanIn: 10, weight: 0.01, delay: { uniform: [1, 5] }, learn: stdp() });
  return net;
}
