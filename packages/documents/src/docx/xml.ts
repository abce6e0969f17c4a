import { Parser } from 'htmlparser2';
import { DocumentError } from '../errors.ts';

const MAX_DEPTH = 500;

/** Names are without their prefixes, which differ from one writer to another. */
export interface Element {
  name: string;
  /** The attributes `val` or `char`, and `id` or `styleId`: no others are needed. */
  value: string | undefined;
  id: string | undefined;
  text: string;
  children: Element[];
}

const local = (name: string) => name.slice(name.indexOf(':') + 1);
const NONE: Element[] = [];

export function parseXml(xml: string): Element {
  const elementOf = (name: string): Element => {
    return { name, value: undefined, id: undefined, text: '', children: NONE };
  };
  const open = [elementOf('')];
  const current = () => open[open.length - 1];
  const handler = {
    onopentagname(name: string) {
      if (open.length > MAX_DEPTH) throw new DocumentError(`its elements nest more than ${MAX_DEPTH} deep`);
      const [parent, element] = [current(), elementOf(local(name))];
      if (parent.children === NONE) parent.children = [element];
      else parent.children.push(element);
      open.push(element);
    },
    onattribute(prefixed: string, value: string) {
      const name = local(prefixed);
      if (name === 'val' || name === 'char') current().value = value;
      else if (name === 'id' || name === 'styleId') current().id = value;
    },
    ontext(text: string) {
      current().text += text;
    },
    onclosetag: () => open.pop(),
  };
  new Parser(handler, { xmlMode: true }).end(xml);
  return open[0].children[0] ?? open[0];
}

/** The first element down a path of names. */
export const child = (element: Element | undefined, ...path: string[]) =>
  path.reduce((parent, name) => parent?.children.find((each) => each.name === name), element);

/** A switch such as bold is on unless it says that it is not. */
export const isOn = (element: Element | undefined) =>
  element !== undefined && !/^(0|false|off)$/.test(element.value ?? '');
