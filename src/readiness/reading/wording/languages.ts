// Only the plainest demands are known in other languages. The rest of such a comment is left unsure.
const HOLDS =
  /マージ(?:しないで|は待って|を待って)|(?:不要|请勿|先别|暂不|請勿)合[并併]|(?:머지|병합)하지 ?마|не (?:мерж|слива|влива)|nicht mergen|ne pas (?:fusionner|merger)|no (?:fusionar|mergear|hacer merge)|não (?:faça merge|fazer merge|mesclar)/;
const DEMANDS =
  /(?:修正|追加|削除|変更|対応)(?:して(?:ください|下さい)|を?お願い|が必要です)|[请請](?:先)?(?:修复|修改|添加|补充|删除|解决)|(?<![不无])(?:需要|必须)(?:修复|修改)|再合[并併]|(?:수정|추가|삭제|변경)(?:해 ?주세요|이 필요합니다)|исправьте|поправьте|добавьте|нужно исправить|vor dem merge|avant de (?:merger|fusionner)|antes d[eo] (?:hacer )?(?:merge|fusionar)/;

export function foreignStance(text: string): "hold" | "request" | undefined {
  const lower = text.toLowerCase();
  if (HOLDS.test(lower)) return "hold";
  return DEMANDS.test(lower) ? "request" : undefined;
}
