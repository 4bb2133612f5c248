import assert from "node:assert/strict";
import * as fc from "fast-check";
import { loadRarity, loadTokenizer } from "../../lib/model/load.ts";
import { Model } from "../../lib/model/model.ts";
import { Reader } from "../../lib/model/on_topic.ts";
import { FIGURES, overlap } from "../../lib/model/overlap.ts";

const tokenizer = loadTokenizer();
const reader = new Reader(loadTokenizer, loadRarity());
const answerRead = (question, answer) => reader.answer(answer, question).input().ids.slice(1, -1);

const BRIEF = `Find out why the nightly export in billing/export_invoices.py drops rows.
Look at fetchInvoicePage and at how the cursor is saved in CheckpointStore, and at the retry in upload_batch.
Report the cause, the lines involved and a fix. Do not change any file.`;
const REPORT = `The nightly export drops rows because fetchInvoicePage saves its cursor in CheckpointStore too early.
In billing/export_invoices.py, line 88 saves the cursor before upload_batch has succeeded.
When upload_batch fails, the retry starts from the saved cursor, so that page of invoices is never exported.
The fix is to save the cursor after upload_batch returns. I did not change any file.`;
const MUSING = "Good, now I have all that I need. Let me think about how to put this together.\n".repeat(12);

Deno.test("an answer is read without its quotation of the question", () => {
  const question = `Why does the nightly export ${"of the older invoices ".repeat(30)}stop?`;
  assert.deepEqual(answerRead(question, question.toUpperCase()), []);
  assert.deepEqual(answerRead(question, `${question}\nThe disk fills up.`), tokenizer.encode("The disk fills up."));
});

Deno.test("an answer keeps the question's words where they are its own", () => {
  for (
    const [question, answer] of [
      ["The tallest mountain in Africa?", "The tallest mountain in Africa is Kilimanjaro."],
      ["Git rebase?", "Git rebase: replays commits on another base."],
    ]
  ) assert.deepEqual(answerRead(question, answer), tokenizer.encode(answer));
});

Deno.test("a report is read past its opening thoughts", () => {
  assert.ok(answerRead(BRIEF, MUSING + REPORT).join().includes(tokenizer.encode("cursor").join()));
  assert.ok(new Model().onTopic(BRIEF, MUSING + REPORT) > 0.5);
});

Deno.test("a report that plainly fits its brief never wakes the encoder", () => {
  const model = new Model();
  assert.ok(model.onTopic(BRIEF, REPORT) > 0.5);
  assert.equal(model.tokens, 0);
});

Deno.test("a provider's notice, another task's report and a greeting are no answers", () => {
  const notice = 'API Error: 503 {"error":{"message":"The service is unavailable. Try again later."}}';
  const other =
    "The sidebar now collapses on narrow screens. I moved its breakpoint to theme.css and added a snapshot.";
  for (const answer of [notice, other, "Hello! How can I help you today?"]) {
    assert.ok(new Model().onTopic(BRIEF, answer) < 0.4, answer);
  }
});

Deno.test("any two texts give finite figures, and inputs that fit the encoder", () => {
  const text = fc.array(fc.string({ unit: "binary", maxLength: 40 }), { maxLength: 60, size: "max" })
    .map((lines) => lines.join(" file.ts\n"));
  fc.assert(
    fc.property(text, text, (first, second) => {
      const [question, answer] = [reader.question(first), reader.answer(second, first)];
      assert.equal(overlap(question.profile, answer.profile).filter(Number.isFinite).length, FIGURES);
      assert.ok(question.input().ids.length <= 144 && answer.input().ids.length <= 144);
    }),
    { seed: 1, numRuns: 60, examples: [["", ""], ["?", "\n".repeat(50_000)]] },
  );
});
