import { output } from "./tools.ts";

export interface Package {
  name: string;
  version: string;
  /** In Deno's cache. */
  folder: string;
}

interface Info {
  modules: { npmPackage?: string }[];
  npmPackages: Record<string, { name: string; version: string; dependencies: string[]; localPath: string }>;
}

/** The npm packages that a module can reach, by name. */
export async function packagesOf(entry: string): Promise<Package[]> {
  const { modules, npmPackages }: Info = JSON.parse(await output([Deno.execPath(), "info", "--json", entry]));
  const reached = new Set(modules.flatMap(({ npmPackage }) => npmPackage ?? []));
  for (const id of reached) npmPackages[id].dependencies.forEach((dependency) => reached.add(dependency));
  return [...reached].sort().map((id) => {
    const { name, version, localPath } = npmPackages[id];
    return { name, version, folder: localPath };
  });
}
