/** Mid tones, which stand out from the light page and the dark one alike. Clusters take them in order. */
const COLOURS = [
  '#5b83f0',
  '#17a08c',
  '#c4860e',
  '#e5596a',
  '#a56cec',
  '#64a032',
  '#d55fb4',
  '#2b9cc8',
  '#dc702e',
  '#868b9c',
];

export const colourAt = (index: number) => COLOURS[index % COLOURS.length];
