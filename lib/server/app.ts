// The routes of `mm serve`. No request leaves anything behind.
import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { messageOf, UserError } from "../base/errors.ts";
import { MAX_REQUEST_QUESTIONS } from "../base/limits.ts";
import { idOf } from "../base/row_id.ts";
import { VERSION } from "../base/version.ts";
import { readDismissed } from "../checks/dismissed.ts";
import { findCheck, type OpenCheck } from "../checks/open.ts";
import { requestExamples } from "../checks/request_examples.ts";
import { contentSchema, requestQuestionsSchema } from "../config/question_schema.ts";
import { describeProblem, validate, z } from "../config/schema.ts";
import { contentText } from "../decide/answers.ts";
import { StateTooLong } from "../decide/fit.ts";
import { answerEvent, failuresIn } from "../hosts/answer.ts";
import { recognised } from "../hosts/event.ts";
import { jsonLine } from "../text/plain.ts";
import type { Engine } from "./engine.ts";
import { guard } from "./guard.ts";
import { discardUnread, intake, type WithBody } from "./intake.ts";
import { refusal } from "./refusal.ts";

export interface AppOptions {
  token?: string;
  queue: number;
  /** Hears of faults that are mm's own. */
  report(message: string): void;
}

// `model` is ignored: clients send a default of their own, and the reply names the model that answered.
const systemOneSchema = z.object({
  state: contentSchema,
  questions: requestQuestionsSchema().refine((questions) => {
    const count = Object.keys(questions).length;
    return count >= 1 && count <= MAX_REQUEST_QUESTIONS;
  }, `must hold from 1 to ${MAX_REQUEST_QUESTIONS} questions`),
});

const ROUTES = "POST /v1/systemone, POST /v1/check/NAME, POST /v1/hook/NAME, GET /v1/models and GET /health";
const HEADERS: Record<number, Record<string, string>> = {
  401: { "www-authenticate": "Bearer" },
  429: { "retry-after": "1" },
};

export function createApp(engine: Engine, { token, queue, report }: AppOptions): Hono<WithBody> {
  const app = new Hono<WithBody>();
  const admitted = intake(queue);
  // The built-in model fails only on what it was asked. With a server behind, the fault is likelier to lie there.
  const deciderFault = engine.isLocal ? 400 : 502;

  function checkNamed(name: string): OpenCheck {
    const check = orRefuse(404, () => findCheck(name, engine.checks.map((open) => open.check)));
    return engine.checks.find((open) => open.check === check)!;
  }

  app.use(discardUnread, guard(token));
  app.get("/health", (c) => json(c, { status: "ok", version: VERSION }));

  // TypeSafe's clients read `models`, and OpenAI's read `data`.
  app.get("/v1/models", (c) =>
    json(c, {
      models: [{ name: engine.model, description: engine.isLocal ? "mm's built-in model" : "A model behind mm" }],
      object: "list",
      data: [{ id: engine.model, object: "model", owned_by: "mm" }],
    }));

  app.post("/v1/systemone", admitted, async (c) => {
    const request = validate(systemOneSchema, c.var.body);
    if (request.problems) throw refusal(422, request.problems.slice(0, 5).map(describeProblem).join("; "));
    const state = orRefuse(422, () => contentText(request.value.state));
    for (const [id, question] of Object.entries(request.value.questions)) {
      const { examples } = question;
      if (Array.isArray(examples)) orRefuse(422, () => requestExamples(id, question, examples));
    }
    return json(c, await engine.decide(state, request.value.questions, c.req.raw.signal));
  });

  app.post("/v1/check/:name", admitted, async (c) => {
    const open = checkNamed(c.req.param("name"));
    const step = orRefuse(422, () => open.check.stepOfRow(c.var.body));
    const [result] = await engine.review(step, [open], { signal: c.req.raw.signal, dismissed: readDismissed() });
    return json(c, { id: idOf(c.var.body, c.var.json), ...result }, result.flagged === null ? deciderFault : 200);
  });

  app.post("/v1/hook/:name", admitted, async (c) => {
    const checks = [...new Set(c.req.param("name").split(","))].map(checkNamed);
    const heard = orRefuse(422, () => recognised(c.var.body));
    const options = { signal: c.req.raw.signal, dismissed: readDismissed(), review: engine.review };
    const { warning, results } = await answerEvent(heard, checks, options)
      .catch((error) => Promise.reject(error instanceof UserError ? refusal(422, error.message) : error));
    if (warning) return json(c, heard.host.reply({ warning }, heard.event)[0]);
    const failures = failuresIn(results);
    if (failures.length === 0) return json(c, {});
    throw refusal(deciderFault, `not checked: ${failures.join("; ")}`);
  });

  app.notFound((c) => json(c, { error: `no such route; there are ${ROUTES}` }, 404));
  app.onError((error: unknown, c: Context) => {
    if (error instanceof HTTPException) return json(c, { error: error.message }, error.status, HEADERS[error.status]);
    // Only the client knows which part of its state can be spared.
    if (error instanceof StateTooLong) return json(c, { error: error.message }, 413);
    if (error instanceof UserError) return json(c, { error: error.message }, deciderFault);
    if (!c.req.raw.signal.aborted) report(`${c.req.method} ${c.req.path} failed: ${messageOf(error)}`);
    return json(c, { error: "mm failed; the server's log has the cause" }, 500);
  });
  return app;
}

/** With curl, a reply lands on a terminal. */
function json(
  c: Context,
  value: object,
  status: ContentfulStatusCode = 200,
  headers?: Record<string, string>,
): Response {
  return c.body(jsonLine(value), status, { ...headers, "content-type": "application/json" });
}

/** For a step that can only fail on what the client sent. */
function orRefuse<Value>(status: 404 | 422, step: () => Value): Value {
  try {
    return step();
  } catch (error) {
    throw refusal(status, error instanceof RangeError ? "the JSON is nested too deeply" : messageOf(error));
  }
}
