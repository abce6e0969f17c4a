/** The build puts every chunk, both threads' entries and the page's folder side by side. */
const isSource = import.meta.url.endsWith('.ts');

export const threadEntry = (name: 'brain-thread' | 'parse-thread') =>
  new URL(`./${name}.${isSource ? 'ts' : 'js'}`, import.meta.url);

export const dashboardFolder = new URL(isSource ? '../../dist/dashboard/' : './dashboard/', import.meta.url);
