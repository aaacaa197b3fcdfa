/** About how many tokens a model's tokenizer makes of `text`. Every count that the product shows comes from here. */
export function estimateTokens(text: string): number {
  return Math.ceil(text.length / 4);
}
