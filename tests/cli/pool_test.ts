import assert from "node:assert/strict";
import { UserError } from "../../lib/base/errors.ts";
import { BUILTIN } from "../../lib/checks/builtin_decider.ts";
import { openChecks } from "../../lib/checks/open.ts";
import { WorkerPool } from "../../lib/checks/pool.ts";
import { review } from "../../lib/checks/review.ts";
import { STANDARD_QUESTIONS } from "../../lib/decide/standard_questions.ts";
import { ATTACK, FAILURE } from "./samples.ts";

const signal = new AbortController().signal;

Deno.test("workers give what the calling thread gives, and go on after a refusal or a cancelled job", async () => {
  const pool = new WorkerPool({ size: 2, jobsPerWorker: 1 });
  try {
    const step = { kind: "shell", text: FAILURE };
    const checks = await openChecks(["outcome"]);
    const stop = new AbortController();
    const cancelled = [1, 2, 3].map(() => assert.rejects(pool.review(step, checks, stop), /enough/));
    stop.abort(new Error("enough"));
    await Promise.all(cancelled);
    await assert.rejects(pool.review(step, [{ check: { name: "nonsense" } }], { signal }), UserError);

    assert.deepEqual(await pool.review(step, checks, { signal }), await review(step, checks, { signal }));
    const questions = { injection: STANDARD_QUESTIONS.injection };
    assert.deepEqual(
      await pool.decide(ATTACK, questions, signal),
      await BUILTIN.decider.decide(ATTACK, questions, signal),
    );

    const unfinished = pool.review(step, checks, { signal });
    pool.close();
    await assert.rejects(unfinished, /closed/);
  } finally {
    pool.close();
  }
});
