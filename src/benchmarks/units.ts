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
const NAMED_RATES = new Map([
  ["hz", "op/s"],
  ["ops", "op/s"],
  ["iops", "op/s"],
  ["rps", "req/s"],
  ["qps", "queries/s"],
  ["tps", "transaction/s"],
  ["fps", "frame/s"],
  ["kbps", "kbit/s"],
  ["mbps", "mbit/s"],
  ["gbps", "gbit/s"],
]);

export function parseUnit(label: string): Unit {
  // The micro sign and the Greek letter become one.
  const text = label.normalize("NFKC").trim();
  const [top = "", ...rest] = (NAMED_RATES.get(text.toLowerCase()) ?? text).split(/\/| per /i);
  const amount = quantityOf(top);
  const per = quantityOf(rest.join("/") || "op");
  const kind = per.kind === "op" ? amount.kind : `${amount.kind}/${per.kind}`;
  const isCost = amount.kind === "time" || amount.kind === "size";
  const better = per.kind === "time" ? "higher" : isCost ? "lower" : undefined;
  return { label: label.trim(), kind, scale: amount.scale / per.scale, better };
}

function quantityOf(text: string): Quantity {
  // `Mb` is a megabit.
  const word = text
    .trim()
    .replace(/^([KMGT])b$/, "$1bit")
    .toLowerCase();
  const singular = word.length > 2 ? word.replace(/s$/, "") : word;
  const [, seconds] = TIMES.find(([names]) => names.test(singular)) ?? [];
  if (seconds) return { kind: "time", scale: seconds };
  const [, prefix = "", binary, base] = SIZE.exec(singular) ?? [];
  if (!base) return { kind: OPERATION.test(singular) ? "op" : singular, scale: 1 };
  return {
    kind: "size",
    scale: (binary ? 1024 : 1000) ** PREFIXES.indexOf(prefix) / (base === "bit" ? 8 : 1),
  };
}
