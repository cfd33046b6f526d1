import type { Language } from "./language.ts";

export const european: Language[] = [
  {
    name: "Spanish",
    thanks: "gracias",
    courtesy:
      "much[ao]s|muchísimas|mil|por (?:la|tu|su) (?:ayuda|respuesta)|por todo|vale|perfecto|genial|saludos",
    settled:
      "ya no (?:falla|ocurre|pasa)|(?:ya|ahora) (?:sí |me |todo )?funciona|funciona (?:ahora|perfect\\w+)|^(?:eso |me |sí, )?(?:funcionó|funciona)(?=[,.!]|$)|ya quedó|solucionado|resuelto|arreglado|se (?:arregló|solucionó|resolvió)|lo (?:solucioné|arreglé|resolví)|(?:puedes?|pueden) cerrar(?:lo)?|cierro (?:el|la|este) (?:issue|incidencia)|ah[ií] (?:sí )?funcion[aó]|(?:me|ya|ahora|eso) (?:me )?(?:funcionó|sirvió|resultó)|^ya (?:lo )?(?:pude|logré)(?=[,.!]|$)|ya (?:lo |la )?(?:arreglé|solucioné|resolví|está listo)|(?:pude|logré) (?:arreglar|solucionar|resolver)(?:lo)?|era (?:un )?(?:error|problema) mío|(?:lo|la) cierro",
    aside: "no (?:sabía|me había (?:dado cuenta|fijado)|(?:lo )?había visto)",
    doubt:
      "no|ni|nunca|tampoco|pero|aunque|sin embargo|excepto|salvo|sigue|todavía|aún|solo|cuando|si (?!funciona)\\w+|si funciona(?= \\w)|espero|ojalá|probaré|pruebo|mañana|voy a|debería|falla|otro|otra|aparece|anterior|antigua|casi|adjunto",
    wantsPerson:
      "(?:hablar con|quiero|necesito) (?:una? |el )?(?:persona|humano|ser humano|mantenedor)|deja de responder",
    not: "no",
  },
  {
    name: "Portuguese",
    thanks: "obrigad[oa]|valeu",
    courtesy: "muito|pela (?:ajuda|resposta)|perfeito|ótimo|beleza",
    settled:
      "(?:agora|já) (?:está |tá )?funciona(?:ndo)?|funciona(?:ndo)? (?:agora|perfeitamente)|funcionou|deu certo|resolvido|resolveu|corrigido|consegui resolver|podem? fechar|^consegui(?: \\w+)?(?=[,.!]|$)|voltou a funcionar|resolvi|(?:vou fechar|fechando) (?:a|esta|essa) issue",
    aside: "não (?:sabia|tinha visto)",
    doubt:
      "não|nem|nunca|mas|porém|contudo|exceto|ainda|continua|só|apenas|quando|se (?:eu|isso|funcion\\w+)|espero|vou|deveria|será|falha|outro|outra|aparece|anterior|antiga|quase|segue",
    wantsPerson:
      "(?:falar com|quero|preciso de) (?:uma? |o )?(?:pessoa|humano|ser humano|mantenedor)|pare de responder",
    not: "não",
  },
  {
    name: "French",
    thanks: "merci",
    courtesy:
      "beaucoup|bien|mille fois|pour (?:l'|ton |votre |ta |la )(?:aide|réponse)|parfait|super|d'accord",
    settled:
      "(?:marche|fonctionne) (?:bien |très bien )?(?:maintenant|désormais|parfaitement|à présent)|(?:ça|cela|tout) (?:marche|fonctionne|a marché|a fonctionné)(?= ?[,.!]|$| merci)|résolu|réglé(?= ?[,.!]|$)|c'est (?:corrigé|bon)|(?:pouvez|peux) (?:fermer|clore)|je (?:ferme|clos) (?:le ticket|l'issue)|refonctionne|remarche|ne (?:rencontre|reproduis) plus (?:ce|le) (?:problème|bug)|(?:on|je) (?:ferme|clôture)(?=[,.!]|$)|tout est (?:bon|ok|rentré dans l'ordre)",
    aside: "je n'avais pas (?:vu|compris)|je ne savais pas|pas de (?:souci|problème)",
    doubt:
      "ne|n'\\w+|pas|non|jamais|rien|mais|cependant|pourtant|par contre|sauf|toujours|encore(?! merci)|seulement|si|quand|dès que|espère|vais|devrait|sera|est-ce|plante|échoue|autre|ancienne|presque|voici",
    wantsPerson:
      "(?:parler (?:à|avec)|je veux|besoin d') ?(?:une? )?(?:vraie? )?(?:personne|humain|être humain|mainteneur)|arrête[sz]? de répondre",
    not: "pas",
  },
  {
    name: "German",
    thanks: "danke(?:schön)?|(?:vielen|besten|herzlichen) dank",
    courtesy:
      "schön|sehr|dir|euch|ihnen|für (?:die|deine|eure|ihre) (?:schnelle )?(?:hilfe|antwort)|alles klar|prima",
    settled:
      "(?:funktioniert|klappt|geht|läuft)(?:'?s| es| alles)? (?:jetzt|nun|wieder|einwandfrei)|(?:jetzt|nun) (?:funktioniert|klappt|geht|läuft)(?:'?s)?|^(?:es |das )?(?:funktioniert|klappt)(?=[,.!]|$)|hat (?:geklappt|funktioniert)|gelöst|behoben|erledigt|kann geschlossen werden|hat geholfen|kann zu(?=[,.!]|$)|hat sich erledigt|(?:ich )?schliesse (?:das|den|dieses) (?:issue|ticket)|passt (?:jetzt|wieder)",
    aside: "wusste ich nicht|kein problem|noch ?(?:ein)?mal",
    doubt:
      "nicht|nichts|kein\\w*|nie|aber|jedoch|allerdings|außer|noch|weiterhin|nur|wenn|falls|sobald|ob|hoffe\\w*|werde|wird|sollte|leider|stürzt|anderer?|neuer|alten|teilweise|anbei",
    wantsPerson:
      "mit (?:einem|einer) (?:echten )?(?:menschen|person|maintainer|entwickler) (?:sprechen|reden)|(?:will|möchte|brauche) einen (?:echten )?(?:menschen|maintainer)|hör auf zu antworten",
    not: "nicht|kein\\w*",
  },
  {
    name: "Italian",
    thanks: "grazie",
    courtesy: "mille|tante|molte|per (?:l'aiuto|la risposta)|perfetto|ottimo",
    settled:
      "(?:ora|adesso) (?:tutto )?funziona|funziona (?:tutto|ora|adesso|perfettamente)|^funziona(?=[,.!]|$)|ha funzionato|risolto|(?:puoi|potete) chiudere",
    doubt:
      "non|mai|ma|però|tuttavia|tranne|ancora|solo|se (?!arregl|soluc|resol)\\w+|quando|spero|proverò|dovrebbe|sarà|altro|vecchia|precedente|quasi|ecco",
    wantsPerson:
      "(?:parlare con|voglio) (?:una? )?(?:persona|umano|essere umano|manutentore)|smetti(?:la)? di rispondere",
    not: "non",
  },
  {
    name: "Dutch",
    thanks: "bedankt|dank ?(?:je|u) ?(?:wel)?",
    courtesy: "hartelijk|heel erg|voor (?:de|je|het) (?:hulp|antwoord)|top",
    settled:
      "werkt (?:het )?(?:nu|weer)|nu werkt|^(?:het |dat )?werkt(?=[,.!]|$)|opgelost|verholpen|het is gelukt|(?:mag|kan) (?:dicht|gesloten)",
    doubt:
      "niet|niets|geen|nooit|maar|echter|behalve|nog|alleen|als|zodra|hoop|hopelijk|zal|zou|helaas|andere?|oude",
    wantsPerson: "(?:met|wil) een (?:echte? )?(?:mens|persoon|beheerder)|stop met (?:antwoorden|reageren)",
    not: "niet|geen",
  },
  {
    name: "Polish",
    thanks: "dzięki|dziękuję",
    courtesy: "bardzo|wielkie|za (?:pomoc|odpowiedź)",
    settled:
      "(?:już|teraz|wszystko) działa|działa (?:już|teraz)|^działa(?=[,.!]|$)|zadziałało|pomogło|rozwiązan[ey]|naprawione|można zamknąć",
    doubt:
      "nie|ale|jednak|oprócz|nadal|wciąż|dalej|tylko|jeśli|jeżeli|gdy|kiedy|czy|nadzieję|sprawdzę|powinno|niestety|inny|starej",
    wantsPerson:
      "(?:po)?rozmawiać z (?:prawdziw\\w+ |żyw\\w+ )?(?:człowiekiem|osobą|opiekunem)|przestań odpowiadać",
    not: "nie",
  },
  {
    name: "Russian",
    thanks: "спасибо|благодарю|спс",
    courtesy: "большое|огромное|вам|за (?:помощь|ответ)|отлично|понятно",
    settled:
      "больше не (?:воспроизводится|падает)|(?:теперь|сейчас|уже|всё) работает|работает теперь|^работает(?=[,.!]|$)|заработало|всё получилось|помогло|решен[ао]?|исправлено|разобрал(?:ся|ась)|можно закры(?:ва)?ть|закрываю(?=[,.!]|$)|вопрос (?:снят|закрыт)|проблема (?:ушла|исчезла)|ошибочно создан|всё (?:ок|в порядке|нормально)",
    aside: "не (?:знал|заметил)а?|ещё раз",
    doubt:
      "не|нет|ни|но|а|однако|кроме|ещё|по-прежнему|всё равно|только|если|когда|ли|надеюсь|попробую|проверю|должно|будет|падает|другая|новая|старой|почти|вот",
    wantsPerson:
      "(?:поговорить|связаться|общаться) с (?:живым |реальным )?(?:человеком|мейнтейнером|разработчиком)|(?:позови(?:те)?|нужен) (?:живо[а-я]+ )?(?:человека?|мейнтейнера?)|(?:хватит|перестань) отвечать",
    not: "не",
  },
  {
    name: "Ukrainian",
    thanks: "дякую|спасибі",
    courtesy: "дуже|щиро|за (?:допомогу|відповідь)|чудово",
    settled:
      "(?:тепер|зараз|вже|все) працює|працює тепер|запрацювало|допомогло|вирішен[ао]|виправлено|можна закри(?:ва)?ти",
    doubt:
      "не|ні|але|а|проте|однак|крім|досі|ще|тільки|лише|якщо|коли|чи|сподіваюс[ья]|спробую|буде|падає|інша|старій",
    wantsPerson:
      "поговорити з (?:живою )?(?:людиною|розробником)|(?:покличте|потрібна) людин[ау]|припини відповідати",
    not: "не",
  },
  {
    name: "Turkish",
    thanks: "teşekkür(?:ler| ederim)|sağ ?ol(?:un)?",
    courtesy: "çok|yardım\\w* için|tamam|harika",
    settled:
      "(?:şimdi|artık|sorunsuz) çalışıyor|çalıştı|çözüldü|düzeldi|işe yaradı|hallettim|kapatabilirsin(?:iz)?",
    doubt:
      "değil|\\w{2,20}(?:m[iu]yor|m[ae]d[iı]|[ae]c[ae][gğ][iı]m)|ama|fakat|ancak|hâlâ|sadece|eğer|m[iu]|umarım|başka|eski",
    wantsPerson: "(?:insanla|kişiyle|biriyle|yetkiliyle) (?:konuşmak|görüşmek) istiyorum|cevap vermeyi bırak",
    not: "değil",
  },
];
