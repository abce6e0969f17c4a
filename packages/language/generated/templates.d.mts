/** Written by scripts/generate.mjs from corpora/components. */
export const templates: readonly { name: string; description: string; html: string; css: string; js: string }[];
/** The style sheet that they share. */
export const look: string;
/** corpora/tables/operators.txt and corpora/talk/replies.md. */
export const operators: string;
export const asking: string;
export const columns: string;
export const replies: string;
