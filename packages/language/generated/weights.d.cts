// Written by scripts/generate.mjs. Each is the file of that name in weights/.

export function shortlist(): unknown;
export function passage(): unknown;
export function phrase(): unknown;
export function fact(): unknown;
export function factPhrase(): unknown;
export function terms(): unknown;
export function verdict(): unknown;
export function choice(): unknown;
export function odd(): unknown;
export function condition(): unknown;
export function operation(): unknown;
export function acts(): unknown;
export function content(): unknown;
