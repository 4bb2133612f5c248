import assert from "node:assert/strict";
import * as fc from "fast-check";
import { orderedMap } from "../../lib/base/ordered_map.ts";

Deno.test("results keep their order, and no more than the bound run at once", () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.nat(30)), fc.integer({ min: 1, max: 5 }), async (turns, bound) => {
      let running = 0;
      const results = orderedMap(turns, bound, async (count, index) => {
        assert.ok(++running <= bound);
        for (let turn = 0; turn < count; turn++) await null;
        running--;
        return index;
      });
      assert.deepEqual(await Array.fromAsync(results), [...turns.keys()]);
    }),
    { seed: 1 },
  ));

Deno.test("a source's failure comes after the results before it", async () => {
  function* source() {
    yield 1;
    throw new Error("broken");
  }
  const results = orderedMap(source(), 4, (item) => item);
  assert.equal((await results.next()).value, 1);
  await assert.rejects(results.next(), /broken/);
});
