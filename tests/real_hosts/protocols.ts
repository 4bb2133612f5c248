// One model turn, in each of the four wire formats that the agents speak.

export type Turn = { text: string } | { tool: string; input: object; namespace?: string };

export type Protocol = (turn: Turn, id: string, request: { stream?: boolean }) => Response;

function events(items: object[], ending = ""): Response {
  const lines = items.map((item) =>
    `${"type" in item ? `event: ${item.type}\n` : ""}data: ${JSON.stringify(item)}\n\n`
  );
  return new Response(lines.join("") + ending, { headers: { "content-type": "text/event-stream" } });
}

export const anthropicMessages: Protocol = (turn, id) => {
  const usage = { input_tokens: 10, output_tokens: 5 };
  const [block, delta, stop_reason] = "text" in turn
    ? [{ type: "text", text: "" }, { type: "text_delta", text: turn.text }, "end_turn"]
    : [
      { type: "tool_use", id: `toolu_${id}`, name: turn.tool, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(turn.input) },
      "tool_use",
    ];
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: "mock", content: [], usage };
  return events([
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ]);
};

export const openaiResponses: Protocol = (turn, id) => {
  const item = "text" in turn
    ? { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text: turn.text }] }
    : {
      type: "function_call",
      call_id: `call_${id}`,
      name: turn.tool,
      namespace: turn.namespace,
      arguments: JSON.stringify(turn.input),
    };
  const response = { id: `resp_${id}`, usage: { input_tokens: 10, output_tokens: 5, total_tokens: 15 } };
  return events([
    { type: "response.created", response },
    { type: "response.output_item.done", item },
    { type: "response.completed", response },
  ]);
};

export const geminiContent: Protocol = (turn) => {
  const part = "text" in turn ? turn : { functionCall: { name: turn.tool, args: turn.input } };
  return events([{
    candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 },
  }]);
};

export const openaiChat: Protocol = (turn, id, { stream }) => {
  const call = "tool" in turn &&
    {
      index: 0,
      id: `call_${id}`,
      type: "function",
      function: { name: turn.tool, arguments: JSON.stringify(turn.input) },
    };
  const message = { role: "assistant", ..."text" in turn ? { content: turn.text } : { tool_calls: [call] } };
  const choice = { index: 0, finish_reason: call ? "tool_calls" : "stop", [stream ? "delta" : "message"]: message };
  const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
  const reply = { id: `chat_${id}`, created: 0, model: "mock", choices: [choice], usage };
  return stream ? events([reply], "data: [DONE]\n\n") : Response.json(reply);
};
