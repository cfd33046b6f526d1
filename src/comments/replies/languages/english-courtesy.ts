import { phrases } from "../../phrases.ts";

export const thanks = phrases("thanks?(?: you| u)?|thankyou|thx|thanx|thnx|thks|tks|tnx|ty|tysm");

export const courtesy = phrases(
  "for (?:(?:the|your) (?:\\w+ )?(?:help|work|explanations?|answers?|links?|pointers?|insights?|guidance|advice)|explaining|clarifying|answering|helping|pointing|sharing|taking the time)(?: (?:me|it|this|that|out|on|to|with|the|my|issue|question|docs|project|explain|answer|help|here)){0,8}",
  "for (?:all )?(?:the |your |this |that )?(?:(?:very|super|quick|fast|prompt|swift|kind|great|detailed|helpful|clear) ){0,2}(?:help(?:ing(?: me)?(?: out)?)?|support|time|reply|response|answers?|assistance|patience|info|information|tips?|pointers?|work|efforts?|everything|update|letting me know|feedback|guidance|input|hints?|links?|redirect|heads up|release)(?: and (?:your |the )?(?:help|time|info|work|patience|support|fix))?",
  "(?:i )?(?:really |much |greatly )?appreciated?(?: it| (?:the|your) (?:help|time))?",
  "have a (?:good|great|nice|lovely) (?:day|one|weekend|evening)",
  "(?:good|great|nice) (?:job|work|stuff|news)|good to know|sounds good|got it|i see|understood|noted",
  "you rock|you are (?:the best|awesome|a lifesaver)",
  "(?:(?:that|this) (?:is|was) )?(?:(?:very|really|super) )?(?:helpful|great|perfect|awesome|excellent|brilliant|amazing|wonderful|fantastic)",
  "(?:that|this) helps|that is all",
  "(?:so |very |so very )much|a (?:lot|ton|bunch|million)|many|big|huge|again|anyways?|kindly",
  "(?:best |kind )?regards|best|cheers|bye|sorry",
  "all right|alright|ok|okay|yes|yep|yeah|yup|ah+|oh+|oops|wow|cool|nice|sweet|well|and|then|hi|hey|hello",
  "(?:you )?(?:all|both|guys)|bro|dude|everyone|folks|team|mate|man|friend|sir|bot|reeve",
);

/** Thanks or an apology, which is how people take their leave. */
export const leaveTaking = phrases(
  "thanks?|thankyou|thx|thanx|thnx|thks|tks|tnx|ty|tysm|cheers|appreciated?|grateful|kudos",
  "(?:sorry|apolog\\w+)(?! for (?:the |my )?(?:late|delay|slow|long|taking))|w?h?oops|d'?oh|facepalm",
);

/** A name after thanks or a greeting. Only its capital tells it from a word, so this meets the text as written. */
export const ADDRESSEE =
  /(?<=\b(?:[Tt]hanks|[Tt]hank [Yy]ou|[Tt]hx|Hi|Hey|Hello)(?: again| a lot| so much| very much)?,?\s{1,2})[A-Z][a-z\u00DF-\u017F]{1,20}(?= ?(?:[.,!\n]|$| for ))/g;

/** Short answers that may be written with a capital where a name would stand. */
export const noName = phrases(
  "no|nope|none|nothing|never|not|but|same|maybe|later|soon|today|tomorrow|\\w+day|why|how|what|help|latest",
  "stable|nightly|\\w{3,}(?:ing|ed)|error|bug|crash|fail|wrong|worse",
  "windows|linux|mac(?:os)?|osx|ios|android|ubuntu|debian|fedora|arch|alpine|docker|chrome|firefox|safari",
  "edge|gcc|clang",
);
