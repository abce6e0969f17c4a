import type { LucideIcon } from 'lucide-preact';
import type { ButtonHTMLAttributes, ComponentChildren, RefObject } from 'preact';
import { useEffect, useId, useState } from 'preact/hooks';
import { count, percent, whole } from './format.ts';
import type { Fetched } from './server/fetched.ts';

interface SectionProps {
  title: string;
  note?: ComponentChildren;
  action?: ComponentChildren;
  children?: ComponentChildren;
}

export function Section({ title, note, action, children }: SectionProps) {
  const id = useId();
  return (
    <section class="section" aria-labelledby={id}>
      <header>
        <div>
          <h2 id={id}>{title}</h2>
          {note && <p class="note">{note}</p>}
        </div>
        {action}
      </header>
      {children}
    </section>
  );
}

type IconButtonProps = { icon: LucideIcon; name: string } & Pick<
  ButtonHTMLAttributes<HTMLButtonElement>,
  'onClick' | 'aria-pressed' | 'aria-expanded' | 'ref'
>;

export function IconButton({ icon: Icon, name, ...rest }: IconButtonProps) {
  return (
    <button type="button" class="icon" aria-label={name} title={name} {...rest}>
      <Icon />
    </button>
  );
}

/** A share from 0 to 1, as a bar and in figures. */
export function Share({ name, value }: { name: string; value: number }) {
  return (
    <span class="share" title={name}>
      <meter value={value} aria-label={name} />
      {percent(value)}
    </span>
  );
}

export const Swatch = ({ colour }: { colour: string }) => <i class="swatch" style={{ background: colour }} />;

export const Empty = ({ children }: { children: ComponentChildren }) => <p class="empty">{children}</p>;

export function Figures({ values }: { values: Record<string, string> }) {
  return (
    <dl class="figures">
      {Object.entries(values).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** What shows in place of something that has not arrived. */
export function Awaited({ error }: Fetched<unknown>) {
  return <p class={error ? 'empty bad' : 'empty'}>{error ?? 'Loading…'}</p>;
}

export const PAGE = 25;

export function Pager({ offset, total, onMove }: { offset: number; total: number; onMove(offset: number): void }) {
  // Forgetting can empty the last page.
  useEffect(() => {
    if (offset > 0 && offset >= total) onMove(offset - PAGE);
  }, [offset, total]);
  if (total <= PAGE) return null;
  const end = Math.min(offset + PAGE, total);
  return (
    <div class="pager">
      <span class="note">
        {whole(offset + 1)} to {whole(end)} of {count(total, 'item')}
      </span>
      <button type="button" disabled={offset === 0} onClick={() => onMove(offset - PAGE)}>
        Newer
      </button>
      <button type="button" disabled={end === total} onClick={() => onMove(end)}>
        Older
      </button>
    </div>
  );
}

/** Whether an element is on screen, so that what nobody sees is not drawn. */
export function useOnScreen(element: RefObject<Element | null>): boolean {
  const [onScreen, setOnScreen] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((changes) => setOnScreen(changes[changes.length - 1].isIntersecting));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return onScreen;
}
