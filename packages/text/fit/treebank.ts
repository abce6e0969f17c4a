import { readdirSync, readFileSync } from 'node:fs';

export interface Token {
  text: string;
  lemma?: string;
  pos: string;
  tag: string;
  /** Counted from 1; 0 for the root. */
  head: number;
  relation: string;
}

export function readConllu(path: string): Token[][] {
  return readFileSync(path, 'utf8')
    .trim()
    .split(/\n\n/)
    .map((block) =>
      [...block.matchAll(/^\d+\t.*/gm)].map(([line]) => {
        const [, text, lemma, pos, tag, , head, relation] = line.split('\t');
        return { text, lemma, pos, tag, head: Number(head), relation };
      }),
    );
}

/** The sentences of `corpora/treebank`, a line each, whose tokens are `index:text/pos/tag/head/relation`. */
export function readCorpus(): Token[][] {
  const folder = new URL('../../../corpora/treebank/', import.meta.url);
  return readdirSync(folder)
    .sort()
    .flatMap((name) => readFileSync(new URL(name, folder), 'utf8').match(/^1:.*/gm) ?? [])
    .map((line) =>
      line.split(' ').map((token) => {
        const parts = /^\d+:(.+)\/([A-Z]+)\/([^/]+)\/(\d+)\/([a-z:]+)$/.exec(token);
        if (!parts) throw new Error(`cannot read the token ${token} of: ${line}`);
        const [, text, pos, tag, head, relation] = parts;
        return { text, pos, tag, head: Number(head), relation };
      }),
    );
}

/** A sentence as it is typed in haste: in lower case, and with no punctuation but hyphens. */
export function hurried(tokens: Token[], { lower = true, bare = true } = {}): Token[] {
  const isHead = (i: number) => tokens.some(({ head }) => head === i + 1);
  const stays = tokens.map(({ pos, tag, head }, i) => !bare || pos !== 'PUNCT' || tag === 'HYPH' || !head || isHead(i));
  return tokens
    .map((token) => ({
      ...token,
      text: lower ? token.text.toLowerCase() : token.text,
      head: stays.slice(0, token.head).filter(Boolean).length,
    }))
    .filter((_, i) => stays[i]);
}
