import assert from "node:assert/strict";
import { UserError } from "../../lib/base/errors.ts";
import { openChecks } from "../../lib/checks/open.ts";
import { WorkerPool } from "../../lib/checks/pool.ts";
import { builtinDecider } from "../../lib/decide/builtin.ts";
import { STANDARD_QUESTIONS } from "../../lib/decide/standard_questions.ts";
import { ATTACK, FAILURE } from "./samples.ts";

const signal = new AbortController().signal;

Deno.test("workers give what the calling thread gives, and go on after a refusal or a cancelled job", async () => {
  const pool = new WorkerPool({ size: 2, jobsPerWorker: 1 });
  try {
    const subject = { text: FAILURE };
    const stop = new AbortController();
    const cancelled = [1, 2, 3].map(() => assert.rejects(pool.check("outcome", subject, stop.signal), /enough/));
    stop.abort(new Error("enough"));
    await Promise.all(cancelled);
    await assert.rejects(pool.check("nonsense", subject, signal), UserError);

    const [outcome] = await openChecks(["outcome"]);
    assert.deepEqual(await pool.check("outcome", subject, signal), await outcome.run(subject, signal));
    const questions = { injection: STANDARD_QUESTIONS.injection };
    assert.deepEqual(
      await pool.decide(ATTACK, questions, signal),
      await builtinDecider.decide(ATTACK, questions, signal),
    );

    const unfinished = pool.check("outcome", subject, signal);
    pool.close();
    await assert.rejects(unfinished, /closed/);
  } finally {
    pool.close();
  }
});
