#!/usr/bin/env node
// The command of the root package. A checkout has the host itself, and an install from a git URL has its bundle.
import { existsSync } from 'node:fs';

const host = new URL('../apps/brain/dist/cli.js', import.meta.url);
await import(existsSync(host) ? host : new URL('../dist/cli.js', import.meta.url));
