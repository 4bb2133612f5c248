/**
 * Maps at most `concurrency` items at a time, and yields the results in the items' order. A result is yielded as soon
 * as it is due, even while the source waits for input. A failure, of `map` or of the source, is thrown in its turn.
 */
export async function* orderedMap<Item, Result>(
  items: AsyncIterable<Item> | Iterable<Item>,
  concurrency: number,
  map: (item: Item, index: number) => Result | Promise<Result>,
): AsyncGenerator<Result> {
  const running: Promise<Result>[] = [];
  let stopped = false;
  let exhausted = false;
  let wakeFeeder = (): void => {};
  let wakeReader = (): void => {};

  const feeding = (async (): Promise<void> => {
    let index = 0;
    for await (const item of items) {
      if (stopped) return;
      const result = (async () => await map(item, index++))();
      result.catch(() => {});
      running.push(result);
      wakeReader();
      if (running.length >= concurrency) await new Promise<void>((resolve) => wakeFeeder = resolve);
      if (stopped) return;
    }
  })();
  feeding.catch(() => {}).then(() => {
    exhausted = true;
    wakeReader();
  });

  try {
    while (running.length > 0 || !exhausted) {
      if (running.length === 0) {
        await new Promise<void>((resolve) => wakeReader = resolve);
        continue;
      }
      const result = await running[0];
      running.shift();
      wakeFeeder();
      yield result;
    }
    await feeding;
  } finally {
    stopped = true;
    wakeFeeder();
  }
}
