import type { Table } from '../src/course.ts';

export const countries: Table;
export const elements: Table;
