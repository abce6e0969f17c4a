import { expect, test } from 'vitest';
import { cortexOf } from './cortex-fixture.ts';

const cortex = cortexOf([]);

test.each([
  ['Build me a counter', 'counter'],
  ['something to keep score', 'counter'],
  ['a pomodoro countdown', 'timer'],
  ['make a todo app', 'list'],
  ['I want to do multiplication', 'calculator'],
  ['roll a d6', 'dice'],
  ['a color chooser', 'colour picker'],
])('"%s" gives the %s', (request, template) => {
  expect(cortex.component(request)).toMatchObject({ built: true, template });
});

test.each(['a spaceship', 'a weather forecast', 'an email client', 'build me', ''])('cannot build "%s"', (request) => {
  expect(cortex.component(request)).toMatchObject({ built: false, reason: expect.stringContaining('I cannot build') });
});

test('the id ends in eight characters that follow the cortex', () => {
  const { id } = cortex.component('colour picker');
  expect(id).toMatch(/^colour-picker-[\da-f]{8}$/);
  expect(cortexOf([]).component('colour picker').id).toBe(id);
  expect(cortexOf(['Dogs bark.']).component('colour picker').id).not.toBe(id);
});

test('a new template is plain data, and its text stays in its place', () => {
  const metronome = {
    name: 'metronome <b>',
    description: 'Beat a musical tempo.',
    html: '<p>',
    css: '',
    js: '"</script>"',
  };
  const { template, document } = cortex.component('keep the rhythm', { templates: [metronome] });
  expect(template).toBe(metronome.name);
  expect(document).not.toContain('<b>');
  expect(document.match(/<\/script>/g)).toHaveLength(1);
  expect(() => cortex.component('x', { templates: [{ name: 'x' }] })).toThrow('templates[0].description');
});
