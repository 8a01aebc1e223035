// Which of a character's animation clips goes with an action, by their names.

/** The correction that plays no clip. */
export const NO_CLIP = "none";

const FIGHTING = "attack melee slash punch kick stab ranged shoot block hit death die spellcast";

/** Other words for an animation, the best first. Any that isn't listed falls back on `work`. */
const synonyms: Record<string, string> = {
  idle: "stand breathe",
  walk: "run jog move",
  sit: "seat",
  ride: "sit",
  drive: "sit",
  lie: "lying lay sleep",
  sleep: "lie lying lay",
  eat: "consume use interact",
  drink: "consume use interact",
  pick_up: "pick gather grab interact",
  put_down: "place interact",
  hand_over: "give interact",
  swing: `chop ${FIGHTING}`,
  hammer: "chop work attack",
  dig: "work chop",
  slice: "cut work interact",
  aim: "shoot ranged",
  throw: "interact",
  talk: "speak wave yes idle",
  sing: "cheer talk",
  dance: "cheer",
  kneel: "pray crouch idle",
  watch: "idle",
  look_around: "idle",
  work: "interact use",
};

const MAY_FIGHT = ["swing", "hammer", "dig", "aim"];
/** A clip with one of these words is no plain one: "Sit_Idle" isn't for standing, nor "Light_Attack" for lighting. */
const SPECIAL = `${FIGHTING} sit lie lying lay sleep jump swim crouch fall fly`.split(" ");
/** These count against a clip, where another will do. */
const VARIANTS = "back backward backwards left right strafe up down pose floor ground enter exit start end to".split(" ");

/** "Armature|SitChair_01" has the words sit, chair and 01. */
const wordsOf = (name: string): string[] =>
  name
    .replace(/^.*\|(?=[^|]*[a-z])/i, "")
    .replace(/([a-z])([A-Z\d])/g, "$1 $2")
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? [];

const isFormOf = (word: string, verb: string) =>
  [verb, `${verb}s`, `${verb}ing`, `${verb}${verb.at(-1)}ing`, `${verb.replace(/e$/, "")}ing`].includes(word);

/** How badly a clip fits a wish such as "pick_up", or Infinity if it doesn't. */
function misfit(clip: string, wish: string, allowed: string[]): number {
  const [words, wanted] = [wordsOf(clip), wordsOf(wish)];
  const others = words.filter((word) => ![...wanted, wanted.join("")].some((verb) => isFormOf(word, verb)));
  const fits = words.includes(wanted.join("")) || wanted.every((verb) => words.some((word) => isFormOf(word, verb)));
  const special = (word: string) => SPECIAL.some((verb) => isFormOf(word, verb) && !allowed.includes(verb));
  if (!fits || wanted.length === 0 || others.some(special)) return Infinity;
  return others.reduce((sum, word) => sum + (/^(idle|loop)$/.test(word) ? 0 : VARIANTS.includes(word) ? 5 : 1), 0);
}

/** `action` may also be idle or walk, and `animation` is the one that the action names. */
export function matchClip(clips: string[], action: string, animation = action): string | undefined {
  const others = (Object.hasOwn(synonyms, animation) ? synonyms[animation] : synonyms.work)?.split(" ") ?? [];
  const wishes = [action, animation, ...others];
  const allowed = MAY_FIGHT.includes(animation) ? FIGHTING.split(" ") : [];
  for (const wish of wishes) {
    const ranked = clips.map((clip) => ({ clip, cost: misfit(clip, wish, allowed) })).filter(({ cost }) => cost < Infinity);
    if (ranked.length > 0) return ranked.sort((a, b) => a.cost - b.cost)[0]?.clip;
  }
  return undefined;
}

/** The designer's correction, if the file has that clip, or else the best match. */
export function chooseClip(clips: string[], corrections: Record<string, string>, action: string, animation = action) {
  const chosen = [corrections[action], corrections[animation]].find((name) => name === NO_CLIP || clips.includes(name ?? ""));
  return chosen === NO_CLIP ? undefined : (chosen ?? matchClip(clips, action, animation));
}
