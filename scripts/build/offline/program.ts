// The two things that a thread of the executable can be. One bundle holds both, so that they share chunks.
export const main = (): Promise<unknown> => import("../../../main.ts");
export const worker = (): Promise<unknown> => import("../../../lib/checks/worker.ts");
