const LONGEST = 60;

const OPENER = "(?:(?:ok(?:ay)?|alright|great|good|cool|so|thanks|thank you|please|좋아|고마워|자) )*";
const ENGLISH =
  "(?:(?:i'?m|i am|we'?re|we are|all) )*done|(?:let'?s )?(?:wrap (?:it |this |things )?up|call it a day|(?:end|close) (?:the |this )?session)|that'?s (?:all|it)(?= for )";
const KOREAN =
  "(?:(?:오늘은|이제|여기서|세션|작업) ?)*(?:끝|종료|마무리) ?(?:하자|해|해 ?줘|해 ?주세요|할게요?|합시다|합니다|내자|입니다)?";
const CLOSER = "(?: (?:for (?:today|now|the day)|here|now|please|thanks|thank you|bye))*";

/** Whether the prompt as a whole ends the session. A question, or a sentence that only holds such a word, does not. */
export function isFarewell(prompt: string): boolean {
  if (prompt.length > LONGEST) return false;
  const words = prompt
    .normalize()
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(/[\s.,!~。！…-]+/g, " ")
    .trim();
  return (
    /done|wrap|session|a day|that|끝|종료|마무리/.test(words) &&
    new RegExp(`^${OPENER}(?:${ENGLISH}|${KOREAN})${CLOSER}$`).test(words)
  );
}
