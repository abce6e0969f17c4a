const WIKI_LINK = /!?\[\[(?! )([^[\]|]{1,200})(?:\|([^[\]]{1,200}))?\]\]/g;

/** A wiki link shows its alias, or else the note and the heading that it leads to. */
export const withoutWikiLinks = (text: string) =>
  text.replace(WIKI_LINK, (_, target: string, alias?: string) =>
    alias && !/^\d+(x\d+)?$/.test(alias) ? alias : target.replace(/#\^.*/, '').replace(/^#/, '').replaceAll('#', ', '),
  );
