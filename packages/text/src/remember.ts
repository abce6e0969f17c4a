/** A pure function that keeps its latest results. It starts afresh when it holds `capacity` of them. */
export function remembered<Result>(compute: (key: string) => Result, capacity = 50_000): (key: string) => Result {
  const known = new Map<string, Result>();
  return (key) => {
    let result = known.get(key);
    if (result === undefined) {
      if (known.size >= capacity) known.clear();
      // A substring would keep the whole document that it was cut from alive.
      const copy = ` ${key}`.slice(1);
      result = compute(copy);
      known.set(copy, result);
    }
    return result;
  };
}

/** A value that is made when it is first needed. */
export function lazy<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}
