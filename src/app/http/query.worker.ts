import { accessOf } from "../../features/repositories/api.ts";
import { Session } from "../../tool/session.ts";
import type { Job, Reply } from "./pool.ts";
import { createService } from "./service.ts";

declare const self: Worker;

const service = createService();

self.onmessage = async ({ data: { name, args, access } }: MessageEvent<Job>) => {
  const session = new Session("http");
  const own = Object.assign(accessOf(session), access);
  const { text, exitCode } = await service.call(name, args, {
    session,
    signal: new AbortController().signal,
    progress() {},
  });
  self.postMessage({ text, exitCode, chosen: own.chosen } satisfies Reply);
};
