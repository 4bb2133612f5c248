// Takes a request in, or turns it away: the bounded queue, and the body with its caps.
import type { MiddlewareHandler } from "hono";
import { UserError } from "../base/errors.ts";
import { DamagedData, gunzip } from "../base/gunzip.ts";
import { isObject, type JsonObject, tryParseJson } from "../base/json.ts";
import { MAX_HELD_REQUEST_BYTES, MAX_REQUEST_BYTES, sizeText } from "../base/limits.ts";
import { readAll } from "../base/streams.ts";
import { settlesWithin, withDeadline } from "../base/with_deadline.ts";
import { decodeText } from "../text/decode.ts";
import { refusal } from "./refusal.ts";
import { unzstd } from "./zstd.ts";

export type WithBody = { Variables: { body: JsonObject; json: string } };

/** A client that stalls must not keep its place in the queue. */
const BODY_TIMEOUT = 30_000;
const DISCARD_TIMEOUT = 2000;
const BUSY = "the server is busy; try again shortly";

const UNPACKERS = new Map<string, (bytes: Uint8Array, limit: number, what: string) => Uint8Array | Promise<Uint8Array>>(
  [
    ["gzip", gunzip],
    ["zstd", unzstd],
  ],
);

/** Many clients send the whole body before they read, and would get a broken pipe in place of the refusal. */
export const discardUnread: MiddlewareHandler = async (context, next) => {
  const { body } = context.req.raw;
  await next();
  if (!context.res.ok && body) await settlesWithin(body.pipeTo(new WritableStream()), DISCARD_TIMEOUT);
};

/** Admits `places` requests at a time, each with its JSON object as the variable `body` and its text as `json`. */
export function intake(places: number): MiddlewareHandler<WithBody> {
  let requests = 0;
  let bytes = 0;
  return async (context, next) => {
    if (requests >= places) throw refusal(429, BUSY);
    let held = 0;
    const hold = (count: number): void => {
      held += count;
      if ((bytes += count) > MAX_HELD_REQUEST_BYTES) throw refusal(429, BUSY);
    };
    requests++;
    try {
      const json = await textOf(context.req.raw, hold);
      const body = tryParseJson(json);
      if (!isObject(body)) throw refusal(400, "the body must be one JSON object");
      context.set("json", json);
      context.set("body", body);
      await next();
    } finally {
      requests--;
      bytes -= held;
    }
  };
}

async function textOf(request: Request, hold: (bytes: number) => void): Promise<string> {
  const encoding = request.headers.get("content-encoding")?.trim().toLowerCase() || "identity";
  const unpack = UNPACKERS.get(encoding);
  if (!unpack && encoding !== "identity") throw refusal(415, "the Content-Encoding must be gzip, zstd or absent");
  if (Number(request.headers.get("content-length")) > MAX_REQUEST_BYTES) {
    throw refusal(413, `the body is larger than the limit of ${sizeText(MAX_REQUEST_BYTES)}; split it up`);
  }
  let plain: Uint8Array;
  try {
    const sent = await withDeadline(
      BODY_TIMEOUT,
      new AbortController().signal,
      (signal) => readAll(chunksOf(request, hold, signal), MAX_REQUEST_BYTES, "the body"),
    );
    if (!sent) throw refusal(408, "the body took too long to arrive");
    plain = unpack ? await unpack(sent, MAX_REQUEST_BYTES, "the unpacked body") : sent;
    if (unpack) hold(plain.length);
  } catch (error) {
    throw error instanceof UserError ? refusal(error instanceof DamagedData ? 400 : 413, error.message) : error;
  }
  return decodeText(plain);
}

async function* chunksOf(
  request: Request,
  hold: (bytes: number) => void,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  const reader = request.body?.getReader();
  if (!reader) return;
  signal.addEventListener("abort", () => reader.cancel().catch(() => {}));
  try {
    while (true) {
      const { done, value } = await reader.read().catch(() => Promise.reject(refusal(400, "the body broke off")));
      if (done) return;
      hold(value.length);
      yield value;
    }
  } finally {
    reader.releaseLock();
  }
}
