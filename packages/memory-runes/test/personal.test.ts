import { expect, test } from 'vitest';
import { store } from './helpers.ts';

test('a personal note is recalled, used and corrected from every project, whose own notes stay apart', () => {
  const { runes: shop, add } = store({ scope: 'shop', personalScope: 'me' });
  const blog = shop.within('blog');
  const id = add('Indent with tabs', { personal: true, type: 'strategy' });
  const own = add('Indent YAML with spaces');
  expect(blog.recall('indent')).toMatchObject([{ id, scope: 'me' }]);
  expect(shop.recall('indent')).toHaveLength(2);
  expect(() => blog.delete(own)).toThrow('no rune');
  blog.actOn([id], { task: 'post' });
  expect(blog.recordOutcome('post', true)).toMatchObject([{ id, confidence: 0.8 }]);
  const next = blog.supersede(id, { text: 'Indent with two spaces' });
  expect(shop.get(next.id)).toMatchObject({ scope: 'me', replaced: [{ id }] });
  expect([shop.count(), blog.count(), shop.personal.count()]).toEqual([1, 0, 1]);
  expect(shop.export()).not.toContain('tabs');
  blog.delete(next.id);
  expect(blog.recall('indent')).toEqual([]);
});

test("a project's note neither contradicts a personal one, nor can leave by correcting itself", () => {
  const { runes, add } = store({ personalScope: 'me' });
  const id = add('The editor is Vim', { personal: true });
  const own = add('The editor is Emacs');
  expect(runes.get(id).contradicted).toBe(false);
  expect(() => runes.supersede(own, { text: 'The editor is Zed', personal: true })).toThrow('cannot become personal');
});

test('a store has no personal scope unless it is given one, and many notes go in whole or not at all', () => {
  const { runes } = store();
  expect(() => runes.inscribeAll([{ text: 'first' }, { text: 'mine', personal: true }])).toThrow('no personal scope');
  expect(() => runes.inscribeAll([{ text: 'first' }, { text: ' ' }])).toThrow('1.text');
  expect(runes.scopes()).toEqual([]);
});
