// The things that a thread of the executable can be. One bundle holds them all, so that they share chunks.
export const main = (): Promise<unknown> => import("../../../main.ts");
export const worker = (): Promise<unknown> => import("../../../lib/checks/worker.ts");
export const watchdog = (): Promise<unknown> => import("../../../lib/documents/watchdog.ts");
