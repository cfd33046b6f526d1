import { expect, test } from "vitest";
import { isSettled, wantsPerson } from "./read.ts";

// The replies are invented, and model-labelled.
const KEYWORDS = ["thank you", "thanks", "done", "complete", "finished"];
const says = (body, keywords = KEYWORDS) =>
  isSettled(body, keywords) ? "settled" : wantsPerson(body) ? "wants-person" : "more";

test.each([
  "Ya funciona, gracias",
  "Agora funciona, obrigado!",
  "Ça marche maintenant, merci !",
  "Jetzt funktioniert es, danke!",
  "Ora funziona, grazie",
  "Het werkt nu, bedankt",
  "Teraz działa, dzięki",
  "Теперь работает, спасибо!",
  "Тепер працює, дякую",
  "Şimdi çalışıyor, teşekkürler",
  "问题解决了，谢谢",
  "解決しました。ありがとうございました。",
  "이제 잘 됩니다. 감사합니다",
  "Sekarang sudah bisa, terima kasih",
  "Được rồi, cảm ơn bạn",
  "अब काम कर रहा है, धन्यवाद",
  "يعمل الآن، شكراً",
  "¡Muchas gracias!",
  "ありがとうございます！",
  "谢谢",
  "Funktioniert, danke!",
  "Sí, funciona. Gracias.",
  "Merci, ça fonctionne !",
  "動くようになりました",
  "升级之后就不报错了",
  "Works now. Muchas gracias!",
  "起動できました",
  "仕様ではないかと思うのでクローズします。",
  "是我自己没装依赖，打扰了",
  "No me había fijado, ya funciona",
  "不好意思，现在可以了",
  "教えていただいた方法で解決しました。すみませんでした。",
  "Neustart hat geholfen",
])("%j settles", (body) => {
  expect(says(body)).toBe("settled");
});

test.each([
  "Todavía no funciona",
  "Gracias, pero sigue fallando",
  "Ainda não funciona",
  "Ça ne marche pas maintenant",
  "Funktioniert jetzt nicht mehr",
  "Non è risolto",
  "Het werkt nog niet",
  "Nadal nie działa",
  "Теперь не работает",
  "Не помогло",
  "Досі не працює",
  "Hala çalışmıyor",
  "还是不行",
  "没有解决",
  "我准备好了日志",
  "解決しませんでした",
  "아직 해결 안 됐어요",
  "Masih belum bisa",
  "Vẫn không được",
  "अभी भी काम नहीं कर रहा है",
  "لا يعمل الآن",
  "成功复现了",
  "好了吗",
  "Gracias, lo pruebo mañana",
  "等解决了告诉我",
  "No quiero hablar con una persona",
  "Ya funciona, but the tests still fail",
  "Works now. Pero sigue fallando en Windows.",
  "Works now, no funciona en Windows",
  "Fixed, thanks. 但是还是会崩溃",
  "It works now. Men programmet kraschar fortfarande vid start.",
  "直ったらクローズします",
  "打扰了",
  "打扰了，我用的是2.0版本",
  "Ya entendí",
  "Gracias, no entendí",
  "Entendido, gracias. Mañana lo pruebo",
  "谢谢，没有成功",
  "谢谢，成功复现了",
  "ありがとうございます。再現できました。",
  "なるほど、ありがとうございます。試してみます。",
])("%j settles nothing", (body) => {
  expect(says(body)).toBe("more");
});

test.each([
  "Quiero hablar con una persona",
  "Je veux parler à un humain",
  "Ich möchte mit einem Menschen sprechen",
  "Позовите человека",
  "转人工",
  "人間と話したいです",
])("%j asks for a person", (body) => {
  expect(says(body)).toBe("wants-person");
});
