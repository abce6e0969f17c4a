import { realpath } from 'node:fs/promises';
import { type Course, MAX_COURSE_BYTES, parseCourse } from '@brain/curriculum';
import { checkQuestion } from '../brain/checks.ts';
import { messageOf } from '../errors.ts';
import { readInput } from './terminal/input.ts';

/** A user's course or exam from a file, or from standard input for "-", with the id that it is learned under. */
export async function readCourse(path: string): Promise<{ course: Course; source: string }> {
  const bytes = await readInput(path, MAX_COURSE_BYTES);
  try {
    const course = await parseCourse(bytes, path === '-' ? undefined : path);
    course.exam.forEach(checkQuestion);
    return { course, source: path === '-' ? `course:${course.title}` : await realpath(path) };
  } catch (cause) {
    throw new Error(`cannot read ${path}: ${messageOf(cause)}`, { cause });
  }
}
