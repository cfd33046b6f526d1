/** Whole numbers are written as uint32, and other numbers need `{ float }`. Lists of numbers say their type. */
export type Value = string | number | { float: number } | string[] | Float32Array | Int32Array;

/** `shape` starts with the length of a row. */
export type Tensor = { shape: number[]; data: Float32Array };

const VERSION = 3;
const ALIGNMENT = 32;
const TYPE = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 };
const FLOAT_TENSOR = 0;

const bytesOf = (numbers: ArrayBufferView) => Buffer.from(numbers.buffer);
const uint32 = (value: number) => bytesOf(Uint32Array.of(value));
const uint64 = (value: number) => bytesOf(BigUint64Array.of(BigInt(value)));
const text = (value: string) => Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]);
const aligned = (bytes: Buffer) => Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);

function typed(value: Value): Buffer[] {
  if (typeof value === "string") return [uint32(TYPE.string), text(value)];
  if (typeof value === "number") return [uint32(TYPE.uint32), uint32(value)];
  if ("float" in value) return [uint32(TYPE.float32), bytesOf(Float32Array.of(value.float))];
  const listOf = (type: number) => [uint32(TYPE.array), uint32(type), uint64(value.length)];
  if (Array.isArray(value)) return [...listOf(TYPE.string), ...value.map(text)];
  return [...listOf(value instanceof Int32Array ? TYPE.int32 : TYPE.float32), bytesOf(value)];
}

/** A model file in the format that llama.cpp and Ollama read. */
export function gguf(metadata: Record<string, Value>, tensors: Record<string, Tensor>): Buffer {
  const [entries, named] = [Object.entries(metadata), Object.entries(tensors)];
  const head: Buffer[] = [Buffer.from("GGUF"), uint32(VERSION), uint64(named.length), uint64(entries.length)];
  for (const [key, value] of entries) head.push(text(key), ...typed(value));
  let body = Buffer.alloc(0);
  for (const [name, { shape, data }] of named) {
    head.push(text(name), uint32(shape.length), ...shape.map(uint64));
    head.push(uint32(FLOAT_TENSOR), uint64(body.length));
    body = Buffer.concat([body, aligned(bytesOf(data))]);
  }
  return Buffer.concat([aligned(Buffer.concat(head)), body]);
}
