/** Two units can be compared if their `kind` is the same. `scale` takes a value to that kind's base unit. */
export type Unit = { label: string; kind: string; scale: number; better: "lower" | "higher" | undefined };

type Quantity = { kind: string; scale: number };

const TIMES: [RegExp, number][] = [
  [/^(ps|picosecond)$/, 1e-12],
  [/^(ns|nsec|nanosecond)$/, 1e-9],
  [/^([uμ]s|[uμ]sec|microsecond)$/, 1e-6],
  [/^(ms|msec|millisecond)$/, 1e-3],
  [/^(s|sec|second)$/, 1],
  [/^(min|minute)$/, 60],
  [/^(h|hr|hour)$/, 3600],
];
const PREFIXES = ["", "k", "m", "g", "t"];
const SIZE = /^(?:([kmgt])(i)?)?(b|byte|bit)$/;
const OPERATION = /^(op|operation|i|it|iter|iteration|run|call)$/;
/** What may carry a prefix, as in `Mops/s`. */
const COUNT = /^([kmgt]) ?(op|req|flop|packet|elem|msg|row|item|event|token|sample|cycle|instruction)$/;
/** Fewer is better, also for each second. */
const WASTE = /^(alloc|allocation|error|failure|fault|miss|timeout|retr(y|ie)|drop|collision)$/;
/** Less is better for one piece of work, and more for each second. */
const EFFORT = /^(cycle|instruction|tick|gas|j|joule)$/;
const NAMED_RATES = new Map([
  ["hz", "op/s"],
  ["ops", "op/s"],
  ["iops", "op/s"],
  ["flops", "flop/s"],
  ["ips", "op/s"],
  ["rps", "req/s"],
  ["qps", "queries/s"],
  ["tps", "transaction/s"],
  ["fps", "frame/s"],
  ["pps", "packet/s"],
  ["bps", "bit/s"],
]);

export function parseUnit(label: string): Unit {
  // The micro sign and the Greek letter become one.
  const { rate, factor } = spelledOut(label.normalize("NFKC").trim());
  const [top = "", ...rest] = rate.split(/\/| per /i);
  const amount = quantityOf(top);
  const per = quantityOf(rest.join("/") || "op");
  const kind = per.kind === "op" ? amount.kind : `${amount.kind}/${per.kind}`;
  const scale = (factor * amount.scale) / per.scale;
  return { label: label.trim(), kind, scale, better: directionOf(amount.kind, per.kind) };
}

/** `Mops` is a million `op/s`. */
function spelledOut(text: string): { rate: string; factor: number } {
  // A capital B is a byte.
  if (/^([kKMGT]i?)?Bps$/.test(text)) return { rate: text.replace(/ps$/, "/s"), factor: 1 };
  const word = text.toLowerCase();
  const plain = NAMED_RATES.get(word);
  const prefixed = /^[kmgt]/.test(word) ? NAMED_RATES.get(word.slice(1).trim()) : undefined;
  if (plain || !prefixed) return { rate: plain ?? text, factor: 1 };
  return { rate: prefixed, factor: 1000 ** PREFIXES.indexOf(word.charAt(0)) };
}

/** Undefined where the unit does not say, as for `score`, `%` or `bytes/cycle`. */
function directionOf(amount: string, per: string): Unit["better"] {
  if (WASTE.test(amount)) return "lower";
  if (per === "time") return amount === "time" || !/^\p{L}/u.test(amount) ? undefined : "higher";
  const isCost = amount === "time" || amount === "size" || EFFORT.test(amount);
  return isCost && !EFFORT.test(per) && !WASTE.test(per) ? "lower" : undefined;
}

function quantityOf(text: string): Quantity {
  // `Mb` is a megabit.
  const word = text
    .trim()
    .replace(/^([KMGT])b$/, "$1bit")
    .toLowerCase();
  const singular = word.length > 2 ? word.replace(/(?<=ss)es$|(?<!s|^ga)s$/, "") : word;
  const [, seconds] = TIMES.find(([names]) => names.test(singular)) ?? [];
  if (seconds) return { kind: "time", scale: seconds };
  const [, times = "", counted] = COUNT.exec(singular) ?? [];
  if (counted) return { kind: counted, scale: 1000 ** PREFIXES.indexOf(times) };
  const [, prefix = "", binary, base] = SIZE.exec(singular) ?? [];
  if (!base) return { kind: OPERATION.test(singular) ? "op" : singular, scale: 1 };
  return {
    kind: "size",
    scale: (binary ? 1024 : 1000) ** PREFIXES.indexOf(prefix) / (base === "bit" ? 8 : 1),
  };
}
