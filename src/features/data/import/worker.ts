import { type ImportJob, importFile } from "./file.ts";

declare const self: Worker;

// A library's chatter must not reach stdout, where the protocol is.
console.log = console.info = console.warn = () => {};

self.onmessage = async ({ data }: MessageEvent<ImportJob>) => self.postMessage(await importFile(data));
