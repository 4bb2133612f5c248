// `mm serve` under one client and under many. MM_BENCH_REQUESTS shortens the run.
import { serve } from "../../tests/support/served.ts";
import { type Bench, median } from "./support/bench.ts";
import { buildLog, documents, KB } from "./support/texts.ts";

const REQUESTS = Number(Deno.env.get("MM_BENCH_REQUESTS") ?? 10_000);
const CLIENTS = 32;
const ROUNDS = 5;
const DISTINCT = Math.min(90, REQUESTS);

interface Sample {
  check: string;
  row: object;
  /** What `mm check` says of the row, in a process of its own. */
  expected: object;
}

export async function run(bench: Bench): Promise<void> {
  const samples = await samplesOf(bench);
  await using server = await serve();
  let wrong = 0;

  /** Answers a second. */
  async function load(clients: number, requests: number): Promise<number> {
    const ids = Array(requests).keys();
    const start = performance.now();
    await Promise.all(Array.from({ length: clients }, async () => {
      for (const id of ids) {
        const { check, row, expected } = samples[id % samples.length];
        const reply = await server.post(`/v1/check/${check}`, { id, ...row }).catch(() => undefined);
        if (JSON.stringify(reply?.body) !== JSON.stringify({ id, ...expected })) wrong++;
      }
    }));
    return requests / (performance.now() - start) * 1000;
  }

  await load(CLIENTS, DISTINCT);
  const rounds = [];
  const healthTimes: number[] = [];
  const perRound = Math.ceil(REQUESTS / ROUNDS);
  // The two loads alternate, so that both meet the same noise.
  for (let round = 0; round < ROUNDS; round++) {
    const one = await load(1, Math.min(perRound, 2 * DISTINCT));
    const probe = setInterval(() => {
      const start = performance.now();
      server.send("/health").then(() => healthTimes.push(performance.now() - start), () => {});
    }, 100);
    const many = await load(CLIENTS, perRound);
    clearInterval(probe);
    rounds.push({ one, many, memory: megabytes(server.child.pid, "VmRSS") });
  }

  const [one, many] = [median(rounds.map(({ one }) => one)), median(rounds.map(({ many }) => many))];
  bench.report("the three checks in turn, 1 client", `${one.toFixed(1)} a second`);
  bench.report(`the same, ${CLIENTS} clients`, `${many.toFixed(1)} a second`);
  bench.report("  speed-up", `${(many / one).toFixed(2)}x`, "1.6x on two cores");
  bench.report("  wrong or lost answers", `${wrong} in ${perRound * ROUNDS}`, "0");
  bench.report("  /health meanwhile, median", `${median(healthTimes)?.toFixed(1) ?? "?"} ms`);
  bench.report("  MB after each fifth", rounds.map(({ memory }) => memory).join(" "), "flat");
  bench.report("  peak", `${megabytes(server.child.pid, "VmHWM")} MB`, "400 MB");
  if (wrong > 0) throw new Error("mm serve gave wrong answers, or lost some");
}

async function samplesOf(bench: Bench): Promise<Sample[]> {
  const text = await documents(DISTINCT * 4 * KB);
  const piece = (index: number, length: number): string => text.slice(index * 4 * KB).slice(0, length);
  const makers: Record<string, (index: number) => object> = {
    "injection": (index) => ({ text: piece(index, 4 * KB) }),
    "outcome": (index) => ({ command: "make", output: buildLog(2 * KB + 40 * index) }),
    "on-topic": (index) => ({ question: "How do I parse a file with this library?", answer: piece(index, 600) }),
  };
  const byCheck = Object.entries(makers).map(([check, make]) => {
    const rows = Array.from({ length: Math.ceil(DISTINCT / 3) }, (_, index) => make(index));
    const file = bench.file("serve.jsonl", rows.map((row) => JSON.stringify(row) + "\n").join(""));
    const options = { args: ["check", check, "--jsonl"].concat(file), clearEnv: true };
    const lines = new TextDecoder().decode(new Deno.Command(bench.mm, options).outputSync().stdout).split("\n");
    return rows.map((row, index) => ({ check, row, expected: { ...JSON.parse(lines[index]), file: undefined } }));
  });
  return byCheck[0].flatMap((_, index) => byCheck.map((samples) => samples[index]));
}

function megabytes(pid: number, field: "VmRSS" | "VmHWM"): string {
  if (Deno.build.os !== "linux") return "?";
  const kibibytes = new RegExp(`${field}:\\s*(\\d+)`).exec(Deno.readTextFileSync(`/proc/${pid}/status`))![1];
  return (Number(kibibytes) * 1024 / 1e6).toFixed(0);
}
