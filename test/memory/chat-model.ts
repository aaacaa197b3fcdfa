// A real chat model for the tests. Its publisher's safetensors weights are wrapped in an ONNX graph here, which
// works on any mirror of the hub and needs no Python.
import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { DOWNLOADS, downloaded } from "../support/models.ts";

const SOURCE = `${process.env.HF_ENDPOINT ?? "https://huggingface.co"}/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main`;
const [FLOAT, INT32, INT64, BFLOAT16] = [1, 6, 7, 16];
const MAX_POSITIONS = 4096;

export const CHAT_MODEL = join(DOWNLOADS, "SmolLM2-135M-Instruct");

const varint = (n) => (n < 128 ? [n] : [(n % 128) + 128, ...varint(Math.floor(n / 128))]);

/** A protobuf message from field numbers to integers, strings, bytes, or lists of those. */
const message = (fields) =>
  Buffer.concat(
    Object.entries(fields).flatMap(([number, values]) =>
      [values].flat().flatMap((value) => {
        if (typeof value === "number") return Buffer.from([...varint(number * 8), ...varint(value)]);
        const bytes = typeof value === "string" ? Buffer.from(value) : value;
        return [Buffer.from([...varint(number * 8 + 2), ...varint(bytes.length)]), bytes];
      }),
    ),
  );

const bytesOf = (array) => Buffer.from(array.buffer);

function attribute([name, value]) {
  if (Number.isInteger(value)) return message({ 1: name, 3: value, 20: 2 });
  return Buffer.concat([message({ 1: name, 20: 1 }), Buffer.from([2 * 8 + 5]), bytesOf(Float32Array.of(value))]);
}

function valueInfo(name, type, dims) {
  const shape = message({ 1: dims.map((dim) => message(typeof dim === "number" ? { 1: dim } : { 2: dim })) });
  return message({ 1: name, 2: message({ 1: message({ 1: type, 2: shape }) }) });
}

function llamaToOnnx(config, safetensors: Buffer) {
  const dataStart = 8 + Number(safetensors.readBigUInt64LE());
  const header = JSON.parse(safetensors.toString("utf8", 8, dataStart));
  const [nodes, constants, inputs, outputs] = [[], [], [], []];
  const heads = { num_heads: config.num_attention_heads, kv_num_heads: config.num_key_value_heads };
  const headSize = config.hidden_size / heads.num_heads;

  function op(type, operands, attributes = {}, results = [`t${nodes.length}`]) {
    const domain = type === "GroupQueryAttention" ? "com.microsoft" : "";
    nodes.push(message({ 1: operands, 2: results, 4: type, 5: Object.entries(attributes).map(attribute), 7: domain }));
    return results[0];
  }
  function constant(type, dims, bytes) {
    const name = `c${constants.length}`;
    constants.push(message({ 1: dims, 2: type, 8: name, 9: bytes }));
    return name;
  }
  function weight(name) {
    const { shape, data_offsets } = header[`model.${name}.weight`];
    return op("Cast", [constant(BFLOAT16, shape, safetensors.subarray(...data_offsets.map((at) => dataStart + at)))], {
      to: FLOAT,
    });
  }
  const integer = (n, dims = [1]) => constant(INT64, dims, bytesOf(BigInt64Array.of(BigInt(n))));
  const times = (x, matrix) => op("MatMul", [x, op("Transpose", [matrix])]);
  const norm = (x, name) => op("SimplifiedLayerNormalization", [x, weight(name)], { epsilon: config.rms_norm_eps });
  const half = headSize / 2;
  const rotations = [Math.cos, Math.sin].map((wave) => {
    const angleAt = (_, i) => wave(Math.floor(i / half) * config.rope_theta ** (-(i % half) / half));
    return constant(
      FLOAT,
      [MAX_POSITIONS, half],
      bytesOf(Float32Array.from({ length: MAX_POSITIONS * half }, angleAt)),
    );
  });

  inputs.push(
    valueInfo("input_ids", INT64, ["batch_size", "new"]),
    valueInfo("attention_mask", INT64, ["batch_size", "all"]),
  );
  const lengths = [
    op("Sub", [op("ReduceSum", ["attention_mask", integer(1)], { keepdims: 0 }), integer(1)]),
    op("Gather", [op("Shape", ["attention_mask"]), integer(1, [])]),
  ].map((length) => op("Cast", [length], { to: INT32 }));
  const embeddings = weight("embed_tokens");
  let x = op("Gather", [embeddings, "input_ids"]);
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const project = (from, name) => times(from, weight(`layers.${layer}.${name}_proj`));
    const [past, present] = ["past_key_values", "present"].map((when) => [
      `${when}.${layer}.key`,
      `${when}.${layer}.value`,
    ]);
    inputs.push(...past.map((name) => valueInfo(name, FLOAT, ["batch_size", heads.kv_num_heads, "past", headSize])));
    outputs.push(...present.map((name) => valueInfo(name, FLOAT, ["batch_size", heads.kv_num_heads, "all", headSize])));
    const before = norm(x, `layers.${layer}.input_layernorm`);
    const operands = [
      ...["q", "k", "v"].map((part) => project(before, `self_attn.${part}`)),
      ...past,
      ...lengths,
      ...rotations,
    ];
    const attended = op("GroupQueryAttention", operands, { ...heads, do_rotary: 1 }, [`attended${layer}`, ...present]);
    x = op("Add", [x, project(attended, "self_attn.o")]);
    const after = norm(x, `layers.${layer}.post_attention_layernorm`);
    const gate = project(after, "mlp.gate");
    const hidden = op("Mul", [op("Mul", [gate, op("Sigmoid", [gate])]), project(after, "mlp.up")]);
    x = op("Add", [x, project(hidden, "mlp.down")]);
  }
  op("Identity", [times(norm(op("Gather", [x, integer(-1)], { axis: 1 }), "norm"), embeddings)], {}, ["logits"]);
  outputs.push(valueInfo("logits", FLOAT, ["batch_size", 1, config.vocab_size]));

  const graph = message({ 1: nodes, 2: "llama", 5: constants, 11: inputs, 12: outputs });
  return message({ 1: 8, 7: graph, 8: [message({ 1: "", 2: 14 }), message({ 1: "com.microsoft", 2: 1 })] });
}

async function get(name) {
  const response = await fetch(`${SOURCE}/${name}`);
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

/** Without a network, skip the test. */
export const hasChatModel = await downloaded("SmolLM2-135M-Instruct/onnx/model.onnx", async () => {
  mkdirSync(join(CHAT_MODEL, "onnx"), { recursive: true });
  for (const name of ["config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json"]) {
    await Bun.write(join(CHAT_MODEL, name), await get(name));
  }
  const config = await Bun.file(join(CHAT_MODEL, "config.json")).json();
  await Bun.write(join(CHAT_MODEL, "draft"), llamaToOnnx(config, await get("model.safetensors")));
  renameSync(join(CHAT_MODEL, "draft"), join(CHAT_MODEL, "onnx/model.onnx"));
});
