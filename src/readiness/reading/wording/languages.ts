import { has, phrases } from "./phrases.ts";

// Only the plainest demands are known in other languages. The rest of such a comment is left unsure.
const HOLDS =
  /マージ(?:しないで|は待って|を待って)|(?:不要|请勿|先别|暂不|請勿)合[并併]|(?:머지|병합)하지 ?마|не (?:мерж|слива|влива)|nicht mergen|ne pas (?:fusionner|merger)|no (?:fusionar|mergear|hacer merge)|não (?:faça merge|fazer merge|mesclar)/;
const DEMANDS =
  /(?:修正|追加|削除|変更|対応)(?:して(?:ください|下さい)|を?お願い|が必要です)|[请請](?:先)?(?:修复|修改|添加|补充|删除|解决)|(?<![不无])(?:需要|必须)(?:修复|修改)|再合[并併]|(?:수정|추가|삭제|변경)(?:해 ?주세요|이 필요합니다)|исправьте|поправьте|добавьте|нужно исправить|vor dem merge|avant de (?:merger|fusionner)|antes d[eo] (?:hacer )?(?:merge|fusionar)/;

const ENGLISH = phrases(
  "the|this|that|it|is|are|be|to|of|and|for|with|you|we|i|not|have|has|will|on|at|by|from|my|all|now|thanks?|good|looks?|great|nice|work|please|or|if|but|any|can|could|should|would|when|what|how|why|here|there|your|our|one|new|more|just|some|out|up|found|issues?|code|tests?|lgtm|ack|[a-z]{3,}(?:ed|ing|ly)",
);
const FOREIGN_DENIAL = phrases(
  "nicht|kein\\w*|falsch|fehler|kaputt|pas|faux|cassé|no (?:funciona|compila|est[aá])|não|errado|non (?:funziona|va)|niet|nie",
);
const THANKS =
  /^[^\p{L}]*(?:ありがとう(?:ございま[すした]+)?|谢谢|感谢|감사합니다|спасибо|(?:vielen )?danke?|merci(?: beaucoup)?|(?:muchas )?gracias|obrigad[oa]|grazie)[^\p{L}]*$/u;

export function foreignStance(text: string): "hold" | "request" | undefined {
  const lower = text.toLowerCase();
  if (HOLDS.test(lower)) return "hold";
  return DEMANDS.test(lower) ? "request" : undefined;
}

/** Whether a passage says something in a language other than English. */
export function isForeign(text: string): boolean {
  const prose = text.replace(/`[^`]*`|@[\w-]+/g, " ").toLowerCase();
  const otherScript = prose.replace(/[^\u0370-\u1FFF\u3040-\uD7AF]+/g, "");
  if (otherScript.length >= 2) return !THANKS.test(prose);
  const words = prose.split(" ").filter((word) => /^[a-zà-ɏ']{2,}[,.!?]?$/.test(word));
  if (words.length < 5) return has(FOREIGN_DENIAL, prose);
  if (words.length < 12) return !has(ENGLISH, prose) || /\b(?:nicht|und|que|não)\b/.test(prose);
  return (prose.match(ENGLISH)?.length ?? 0) < words.length / 8;
}
