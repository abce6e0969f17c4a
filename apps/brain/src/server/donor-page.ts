/** The page that lends a browser to a pool. It holds nothing of the brain's, so a donor needs no token for it. */
export const isDonorPage = (method: string, path: string): boolean => method === 'GET' && /^\/donate(\/|$)/.test(path);

export const DONOR_HEADERS = {
  // Backends compile the code that they generate. The pool's server is wherever the donor's URL says.
  'content-security-policy':
    "default-src 'none'; script-src 'self' 'unsafe-eval'; worker-src 'self' blob:; style-src 'self'; " +
    "img-src data:; connect-src ws: wss:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  // Only an isolated page may share memory among threads.
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};
