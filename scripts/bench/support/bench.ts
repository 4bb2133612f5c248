// Times whole processes. Each run of the work alternates with runs of the baseline, so that both meet the same load.
import { join } from "node:path";

export interface Timing {
  /** The median of the wall-clock times. */
  ms: number;
  /** To the baseline's median. */
  ratio: number;
  /** Peak resident memory. It needs GNU time. */
  megabytes?: number;
}

export interface TimeOptions {
  runs?: number;
  /** The default is `mm --version`. */
  baseline?: string[];
  /** Any other exit code stops the benchmark, since a failure is quick. The default is 0 or 1. */
  codes?: number[];
  /** What the figures should be, printed beside them. */
  target?: string;
}

export class Bench {
  #headed = false;

  /** `mm` is the executable's path, and `folder` is scratch space, where commands run. */
  constructor(readonly mm: string, readonly folder: string) {}

  /** Writes a scratch file and gives its path. */
  file(name: string, content: string): string {
    const path = join(this.folder, name);
    Deno.mkdirSync(join(path, ".."), { recursive: true });
    Deno.writeTextFileSync(path, content);
    return path;
  }

  /** Measures a command, and prints it as a row of the table. */
  time(label: string, command: string[], options: TimeOptions = {}): Timing {
    const { runs = 15, baseline = [this.mm, "--version"], codes = [0, 1], target = "" } = options;
    // This first run also warms the file cache.
    const megabytes = this.#peakMemory(command);
    const work: number[] = [];
    const base: number[] = [];
    for (let run = 0; run < runs; run++) {
      for (let extra = 0; extra < 15 / runs; extra++) base.push(this.wallTime(baseline, [0]));
      work.push(this.wallTime(command, codes));
    }
    const timing = { ms: median(work), ratio: median(work) / median(base), megabytes };
    if (!this.#headed) console.log(row("", "median", "ratio", "peak", "target"));
    this.#headed = true;
    const peak = megabytes === undefined ? "?" : `${megabytes} MB`;
    console.log(row(label, `${timing.ms.toFixed(0)} ms`, `${timing.ratio.toFixed(2)}x`, peak, target));
    return timing;
  }

  /** Prints a figure that is no timing of a process. */
  report(label: string, figure: string, target: string = ""): void {
    console.log(`${label.padEnd(LABEL_WIDTH)}${figure.padStart(30)}   ${target}`.trimEnd());
  }

  #run([program, ...args]: string[]): Deno.CommandOutput {
    const env = { PATH: Deno.env.get("PATH") ?? "", HOME: this.folder };
    return new Deno.Command(program, { args, cwd: this.folder, clearEnv: true, env, stdout: "null" }).outputSync();
  }

  /** One run, in milliseconds. */
  wallTime(command: string[], codes: number[]): number {
    const start = performance.now();
    const { code, stderr } = this.#run(command);
    if (codes.includes(code)) return performance.now() - start;
    throw new Error(`${command.join(" ")} exited with ${code}: ${new TextDecoder().decode(stderr)}`);
  }

  #peakMemory(command: string[]): number | undefined {
    try {
      const { stderr } = this.#run(["time", "-f", "\npeak %M", ...command]);
      const kibibytes = /peak (\d+)\s*$/.exec(new TextDecoder().decode(stderr))?.[1];
      return kibibytes ? Math.round(Number(kibibytes) * 1024 / 1e6) : undefined;
    } catch {
      return undefined;
    }
  }
}

const LABEL_WIDTH = 48;

function row(label: string, ms: string, ratio: string, peak: string, target: string): string {
  return `${label.padEnd(LABEL_WIDTH)}${[ms, ratio, peak].map((cell) => cell.padStart(10)).join("")}   ${target}`
    .trimEnd();
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}
