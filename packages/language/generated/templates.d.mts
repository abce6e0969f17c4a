/** Written by scripts/generate.mjs: the text of each page in corpora/components. */
export const pages: readonly string[];
