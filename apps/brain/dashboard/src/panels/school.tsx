import { Pause, Play } from 'lucide-preact';
import { useState } from 'preact/hooks';
import type { ReportCard, ReportCell } from '../../../src/api.ts';
import { label, whole } from '../format.ts';
import { Awaited, Empty, Section } from '../parts.tsx';
import { attempt, call } from '../server/client.ts';
import { useFetched } from '../server/fetched.ts';
import { watch } from '../server/live.ts';

const revision = watch(({ revisions }) => revisions.report);
const school = watch(({ school }) => school);

const MOVES: Record<string, [grades: number, subjects: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const MARKS = { passed: '✓', failed: '✕', waiting: '' };

/** At most three characters, to head a column: "grade-3" is 3 and "college-2" is C2. */
function heading(grade: string): string {
  const number = /\d+$/.exec(grade)?.[0];
  if (number) return grade.startsWith('grade') ? number : grade[0].toUpperCase() + number;
  return { 'pre-k': 'PK', phd: 'PhD' }[grade] ?? grade[0].toUpperCase();
}

const gradeName = (grade: string) => ({ 'pre-k': 'Pre-K', phd: 'PhD' })[grade] ?? label(grade);
const subjectName = (subject: string) => label(subject).replace(/\b(cs|ai)\b/gi, (initials) => initials.toUpperCase());
const courseName = ({ subject, grade }: { subject: string; grade: string }) =>
  `${subjectName(subject)}, ${gradeName(grade)}`;

function verdict(cell: ReportCell): string {
  const { status, correct, total } = cell;
  return `${courseName(cell)}: ${status === 'waiting' ? 'not taught yet' : `${status}, ${correct} of ${total} right`}`;
}

function Card({ grades, subjects, cells }: ReportCard) {
  const keyOf = (subject: string, grade: string) => `${subject}/${grade}`;
  const byKey = new Map(cells.map((cell) => [keyOf(cell.subject, cell.grade), cell]));
  const [chosenKey, choose] = useState(keyOf(cells[0].subject, cells[0].grade));
  const chosen = byKey.get(chosenKey) ?? cells[0];
  const [hovered, hover] = useState<string | null>(null);
  const next = school.value?.running ? school.value.next : null;

  const onKeyDown = (event: KeyboardEvent) => {
    if (!MOVES[event.key]) return;
    event.preventDefault();
    const [across, down] = MOVES[event.key];
    const key = keyOf(subjects[subjects.indexOf(chosen.subject) + down], grades[grades.indexOf(chosen.grade) + across]);
    document.getElementById(key)?.focus();
  };
  const mark = (key: string) => {
    const cell = byKey.get(key);
    if (!cell) return null;
    return (
      <button
        id={key}
        type="button"
        class={`mark ${cell.status}`}
        aria-label={verdict(cell)}
        aria-current={next && key === keyOf(next.subject, next.grade) ? 'step' : undefined}
        tabIndex={cell === chosen ? 0 : -1}
        onFocus={() => choose(key)}
        onKeyDown={onKeyDown}
        onPointerEnter={() => hover(key)}
        onPointerLeave={() => hover(null)}
      >
        {MARKS[cell.status]}
      </button>
    );
  };

  return (
    <>
      <p class="verdict">{verdict(byKey.get(hovered ?? '') ?? chosen)}</p>
      <div class="sideways">
        <table class="card" aria-label="Report card">
          <thead>
            <tr>
              <td />
              {grades.map((grade) => (
                <th key={grade} scope="col" title={gradeName(grade)}>
                  {heading(grade)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {subjects.map((subject) => (
              <tr key={subject}>
                <th scope="row">{subjectName(subject)}</th>
                {grades.map((grade) => (
                  <td key={grade}>{mark(keyOf(subject, grade))}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

export function SchoolPanel() {
  const { value: card, error } = useFetched('GET /api/report', {}, revision.value);
  if (!school.value) return <Awaited />;
  const { running, taught, passed, total, next } = school.value;
  const toggle = next && (
    <button type="button" onClick={() => attempt(() => call('POST /api/school', { body: { running: !running } }))}>
      {running ? <Pause /> : <Play />}
      {running ? 'Pause school' : 'Go to school'}
    </button>
  );
  const progress = `${whole(taught)} of ${whole(total)} courses taught, ${whole(passed)} passed.`;
  const now = next ? `${running ? 'Now' : 'Next'}: ${courseName(next)}.` : 'School is over.';
  return (
    <Section title="Report card" note={`${progress} ${now}`} action={toggle}>
      {!card && <Awaited error={error} />}
      {card && (card.cells.length > 0 ? <Card {...card} /> : <Empty>There is no curriculum.</Empty>)}
    </Section>
  );
}
