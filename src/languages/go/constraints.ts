/** Whether a file belongs to the default build, taken as linux/amd64 with no tags. */

const SET_TAGS = /^(linux|amd64|unix|gc|go1\.\d+)$/;
const OTHER_PLATFORM =
  /_(aix|android|darwin|dragonfly|freebsd|illumos|ios|js|netbsd|openbsd|plan9|solaris|wasip1|windows|zos|386|arm|arm64|loong64|mips\w*|ppc64|ppc64le|riscv64|s390x|wasm)(_amd64)?(_test)?\.go$/;

export function isInDefaultBuild(path: string, header: string): boolean {
  if (OTHER_PLATFORM.test(path)) return false;
  const tokens = /^\/\/go:build (.{1,500})$/m.exec(header)?.[1]?.match(/[\w.]+|&&|\|\||[!()]/g);
  if (!tokens) return true;
  const take = (token: string): boolean => tokens[0] === token && tokens.shift() !== undefined;
  const chain = (operator: string, operand: () => boolean): boolean[] => {
    const values = [operand()];
    while (take(operator)) values.push(operand());
    return values;
  };
  const any = (): boolean => chain("||", () => chain("&&", single).every(Boolean)).some(Boolean);
  function single(): boolean {
    if (take("!")) return !single();
    if (!take("(")) return SET_TAGS.test(tokens?.shift() ?? "");
    const value = any();
    take(")");
    return value;
  }
  return any();
}
