import { type Expr, type Statement, tree } from '@brain/compute';

const { assign, call, name } = tree;

/** The variable that holds what was rounded off a slow one's last step. */
export const carryOf = (variable: string): string => `carry.${variable}`;

/** `next.x = x + change`, by Kahan's compensated summation. */
export function carriedStep(variable: string, change: Expr): Statement[] {
  const [due, next, carry] = [`due.${variable}`, `next.${variable}`, carryOf(variable)];
  const rest = call('sub', name(due), call('sub', name(next), name(variable)));
  return [
    assign(due, call('add', change, name(carry))),
    assign(next, call('add', name(variable), name(due))),
    // An infinite value, which a reset may yet undo, must leave no NaN behind.
    assign(carry, call('select', call('lt', call('abs', name(next)), 1e38), rest, 0)),
  ];
}
