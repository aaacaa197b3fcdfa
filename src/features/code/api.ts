// How symbols appear in arguments, JSON and text.
export * from "./symbols.ts";
export { answerOf } from "./context-answer.ts";
export { default as updateHistory } from "./history.ts";
