import assert from "node:assert/strict";
import * as fc from "fast-check";
import { CallAssembler } from "../../lib/agent/chat/call_assembler.ts";
import { ChatError } from "../../lib/agent/chat/chat_error.ts";
import { CompletionsReply } from "../../lib/agent/chat/completions_reply.ts";
import { Conversation, type Entry } from "../../lib/agent/conversation.ts";
import { parseConversation } from "../../lib/agent/conversation_file.ts";
import { withoutImitations } from "../../lib/agent/hook_context.ts";
import { maskingEvents } from "../../lib/agent/masking.ts";
import { Pastes } from "../../lib/cli/terminal/pastes.ts";
import { chunk } from "../support/chat_server.ts";

const SEEDED = { seed: 7, numRuns: 200 };
const cuts = fc.array(fc.nat(200), { maxLength: 12 });

function split(text: string, at: number[]) {
  const places = [0, ...at.map((place) => place % (text.length + 1)).sort((a, b) => a - b), text.length];
  return places.slice(1).map((end, index) => text.slice(places[index], end));
}

Deno.test("calls come out the same however their arguments are cut", () => {
  const calls = fc.array(fc.tuple(fc.dictionary(fc.string(), fc.string()), cuts), { minLength: 1, maxLength: 4 });
  const numbering = fc.constantFrom<(n: number) => unknown>((n) => n, (n) => n + 1, () => 0, () => undefined);
  fc.assert(
    fc.property(calls, numbering, (calls, indexOf) => {
      const assembler = new CallAssembler();
      calls.forEach(([input, at], n) => {
        assembler.push({ index: indexOf(n), id: `id${n}`, name: "f" });
        for (const part of split(JSON.stringify(input), at)) assembler.push({ index: indexOf(n), arguments: part });
      });
      assert.equal(
        JSON.stringify(assembler.finish().map(({ input }) => input)),
        JSON.stringify(calls.map(([input]) => input)),
      );
    }),
    SEEDED,
  );
});

Deno.test("the answer is the same however a think block is cut", () => {
  fc.assert(
    fc.property(fc.string(), fc.string(), cuts, (thought, answer, at) => {
      const reply = new CompletionsReply("m", () => {});
      for (const content of split(`<think>${thought}</think>\n${answer}`, at)) reply.push({ ...chunk({ content }) });
      assert.equal(reply.finish().message.content, answer.trimStart());
    }),
    SEEDED,
  );
});

Deno.test("no chunk crashes the assembly", () => {
  const any = fc.jsonValue({ maxDepth: 1 });
  const shaped = (shape: Record<string, fc.Arbitrary<unknown>>) =>
    fc.oneof(any, fc.record(shape, { requiredKeys: [] }));
  const piece = shaped({ index: any, id: any, function: shaped({ name: any, arguments: any }) });
  const delta = shaped({ content: any, reasoning: any, tool_calls: fc.oneof(any, fc.array(piece)) });
  const choices = fc.oneof(any, fc.array(shaped({ delta, message: delta, finish_reason: any }), { maxLength: 2 }));
  const usage = shaped({ prompt_tokens: any, completion_tokens: any });
  fc.assert(
    fc.property(fc.array(fc.record({ choices, usage }), { maxLength: 5 }), (chunks) => {
      const reply = new CompletionsReply("m", () => {});
      try {
        chunks.forEach((chunk) => reply.push(chunk));
      } catch (error) {
        assert.ok(error instanceof ChatError, String(error));
      }
      for (const { id, name, input } of reply.finish().message.calls) {
        assert.ok(id && name && typeof input === "object");
      }
    }),
    SEEDED,
  );
});

Deno.test("a saved conversation with lines lost or cut resumes with every call answered once", () => {
  const header = JSON.stringify({ type: "conversation", version: 1, id: "x", cwd: "/", created: "" });
  const lines = [0, 1, 2].flatMap((n) => [
    { role: "user", content: "go" },
    { role: "assistant", content: "", calls: ["a", "b"].map((id) => ({ id: id + n, name: "f", input: {} })) },
    ...["a", "b"].map((id) => ({ role: "tool", callId: id + n, content: "r", isError: false })),
  ]).map((message) => JSON.stringify({ type: "message", message } as Entry));
  fc.assert(
    fc.property(fc.shuffledSubarray(lines), fc.nat(), fc.json(), (kept, end, noise) => {
      const body = kept.join("\n");
      const { entries } = parseConversation(`${header}\n${body.slice(0, end % (body.length + 1))}\n${noise}`, "file");
      const conversation = new Conversation("x", entries);
      conversation.add({ role: "user", content: "go on" });
      let open: string[] = [];
      for (const message of conversation.messages) {
        if (message.role === "tool") assert.ok(open.includes(message.callId));
        else assert.deepEqual(open, []);
        if (message.role === "tool") open = open.filter((id) => id !== message.callId);
        if (message.role === "assistant") open = message.calls.map(({ id }) => id);
      }
    }),
    SEEDED,
  );
});

Deno.test("no text keeps a marker, however it nests the pieces", () => {
  const parts = fc.array(fc.constantFrom("<", "</", "hook", "-", "HOOK-", "context", " ", ">", "&lt;"), {
    maxLength: 30,
  });
  fc.assert(
    fc.property(parts, (parts) => {
      assert.doesNotMatch(withoutImitations(`${parts.join("")}<hook-context`), /<\/?hook-context/i);
    }),
    SEEDED,
  );
});

Deno.test("a paste stays whole, and stands in the editor as one line", () => {
  fc.assert(
    fc.property(fc.array(fc.string(), { minLength: 1 }), (lines) => {
      const pastes = new Pastes();
      const keys = `a${pastes.collapse(lines.join("\n"))}b`;
      assert.doesNotMatch(keys, /[\r\n]/);
      assert.equal(pastes.expand(keys), `a${lines.join("\n")}b`);
    }),
    SEEDED,
  );
});

Deno.test("a streamed key is masked, wherever the pieces are cut", () => {
  const text = "It is sk-sk-abc12345, not sk-abc. Again: sk-abc12345 sk-";
  fc.assert(
    fc.property(fc.array(fc.nat(text.length)), (cuts) => {
      let shown = "";
      const emit = maskingEvents(
        ["sk-abc12345"],
        (event) => void (shown += event.type === "text" ? event.text : ""),
      );
      const ends = [
        0,
        ...cuts.sort((a, b) => a - b),
        text.length,
      ];
      ends.slice(1).forEach((end, index) => emit({ type: "text", text: text.slice(ends[index], end) }));
      emit({ type: "answer", text });
      assert.equal(shown, "It is sk-[key], not sk-abc. Again: [key] sk-");
    }),
    { seed: 1 },
  );
});
