// deno task release [FOLDER]: writes an archive for each target, their checksums and the install script.
import { createHash } from "node:crypto";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { shellQuote } from "../../lib/os/shell_quote.ts";
import { chooseRoute, type Route } from "../build/route.ts";
import { fromCaller, inTemporaryFolder, output, ROOT, runScript } from "../build/tools.ts";
import { notices } from "./notices.ts";

const TARGETS = ["x86_64", "aarch64"]
  .flatMap((processor) =>
    ["unknown-linux-gnu", "apple-darwin", "pc-windows-msvc"].map((system) => `${processor}-${system}`)
  );

await runScript(async () => {
  const folder = Deno.args[0] ? fromCaller(Deno.args[0]) : join(ROOT, "dist", "release");
  const route = await chooseRoute();
  // DENORT_BIN is one runtime, which Deno would put into every target's file.
  const canCross = route.name === "standard" && !Deno.env.get("DENORT_BIN");
  if (!canCross) console.error("Without Deno's downloads, only this machine's archive can be made. Do not publish it.");
  await Deno.mkdir(folder, { recursive: true });

  const sums = [];
  for (const target of canCross ? TARGETS : [Deno.build.target]) {
    const name = `mm-${target}.tar.gz`;
    await archive(route, target, join(folder, name));
    sums.push(`${createHash("sha256").update(await Deno.readFile(join(folder, name))).digest("hex")}  ${name}\n`);
    console.log(join(folder, name));
  }
  await Deno.writeTextFile(join(folder, "SHA256SUMS"), sums.join(""));
  await Deno.writeTextFile(join(folder, "install.sh"), await installScript(), { mode: 0o755 });
});

function archive(route: Route, target: string, path: string): Promise<void> {
  return inTemporaryFolder(async (folder) => {
    const top = join(folder, `mm-${target}`);
    await Deno.mkdir(top);
    await route.compile(join(top, target.includes("windows") ? "mm.exe" : "mm"), target);
    for (const name of ["LICENSE", "README.md", "CHANGELOG.md", "docs", "demos"]) {
      cpSync(join(ROOT, name), join(top, name), { recursive: true });
    }
    await Deno.writeTextFile(join(top, "NOTICES.txt"), await notices());
    await output(["tar", "-czf", path, "-C", folder, `mm-${target}`]);
  });
}

/** The published copy knows where its release lies. */
async function installScript(): Promise<string> {
  const script = await Deno.readTextFile(new URL("install.sh", import.meta.url));
  return script.replace("published_at=''", () => `published_at=${shellQuote(Deno.env.get("MM_RELEASE_URL") ?? "")}`);
}
