// What a thing looks like in lists and on the map.

import {
  Amphora,
  Apple,
  Archive,
  Armchair,
  Axe,
  Barrel,
  Bath,
  BedDouble,
  Beef,
  Beer,
  Blender,
  BookOpen,
  Box,
  CakeSlice,
  Car,
  Carrot,
  ChefHat,
  Church,
  Coffee,
  Cog,
  Coins,
  ConciergeBell,
  CookingPot,
  Croissant,
  DoorClosed,
  Droplet,
  Fish,
  Flame,
  FlaskConical,
  Flower2,
  Gamepad2,
  Gem,
  Ghost,
  GlassWater,
  Hammer,
  type IconNode,
  KeyRound,
  Lamp,
  Microwave,
  Mountain,
  Music,
  Package,
  PawPrint,
  Pickaxe,
  Radio,
  Refrigerator,
  Shield,
  Shirt,
  Sofa,
  Soup,
  Sprout,
  Square,
  Store,
  Sword,
  Ticket,
  TreeDeciduous,
  Tv,
  User,
  Utensils,
  UtensilsCrossed,
  Wine,
} from "lucide";
import type { Class, Suggestion } from "../types";
import { Icon } from "../ui/icon";
import { wordOf } from "../words";

const Table: IconNode = [
  ["rect", { x: 2, y: 6, width: 20, height: 4, rx: 1 }],
  ["path", { d: "M6 10 5 19M18 10l1 9M6 14h12" }],
];

export interface Glyph {
  icon: IconNode;
  tone: string;
}

/** Each icon has the words, of concepts, classes and actions, that it stands for. */
const tones: Record<string, [IconNode, string][]> = {
  character: [
    [User, "person humanoid"],
    [ChefHat, "cook chef"],
    [ConciergeBell, "waiter waitress"],
    [Gamepad2, "player"],
    [Ghost, "monster monstrous ghost goblin imaginary_being"],
    [PawPrint, "animal animal_being domestic_animal dog cat horse"],
  ],
  food: [
    [Utensils, "food edible eat dish"],
    [Beef, "meat steak"],
    [CakeSlice, "cake cheesecake dessert pie pastry"],
    [Soup, "soup stew"],
    [Apple, "apple fruit edible_fruit"],
    [Carrot, "vegetable potato carrot salad"],
    [Croissant, "bread"],
    [Fish, "fish seafood lobster"],
    [GlassWater, "beverage drinkable drink glass"],
    [Wine, "wine bottle"],
    [Beer, "beer mug"],
    [Coffee, "coffee tea cup"],
    [FlaskConical, "potion medicine remedy"],
    [UtensilsCrossed, "dirty_dish plate cutlery"],
  ],
  furniture: [
    [Armchair, "chair seat sit"],
    [Sofa, "sofa bench"],
    [BedDouble, "bed resting_place lie"],
    [Table, "table surface desk counter shelf"],
    [Archive, "cabinet chest wardrobe furniture"],
    [DoorClosed, "door gate hatch movable_barrier"],
    [Barrel, "barrel"],
    [Package, "box crate container receptacle contain"],
    [Square, "space floor wall"],
    [Church, "altar"],
    [Store, "shop point_of_sale stall"],
  ],
  device: [
    [Cog, "machine device operable operate pump"],
    [Blender, "blender mixer"],
    [Refrigerator, "refrigerator electric_refrigerator fridge"],
    [Microwave, "microwave oven"],
    [CookingPot, "stove pot pan cooker"],
    [Bath, "sink bathtub"],
    [Tv, "television television_receiver"],
    [Radio, "radio radio_receiver"],
    [Music, "musical_instrument"],
    [Lamp, "lamp lantern"],
    [Car, "vehicle car drive"],
    [Flame, "torch candle fire fireplace heater"],
    [Droplet, "water oil well tap fountain"],
  ],
  nature: [
    [Sprout, "plant"],
    [TreeDeciduous, "tree"],
    [Flower2, "flower"],
    [Mountain, "rock stone"],
  ],
  trinket: [
    [BookOpen, "book menu readable read"],
    [Amphora, "vase jar"],
    [KeyRound, "key"],
    [Sword, "weapon sword knife wield"],
    [Axe, "ax axe"],
    [Pickaxe, "pick"],
    [Hammer, "tool hammer"],
    [Shield, "shield armor helmet"],
    [Shirt, "clothing wear"],
    [Gem, "jewelry gem valuable"],
    [Coins, "coin money token"],
    [Ticket, "ticket"],
  ],
};

const byWord = new Map(
  Object.entries(tones).flatMap(([tone, icons]) =>
    icons.flatMap(([icon, words]) => words.split(" ").map((word): [string, Glyph] => [word, { icon, tone }])),
  ),
);

function first(words: string[], character: boolean): Glyph {
  const found = words.map((word) => byWord.get(word)).find((g) => g && (g.tone === "character") === character);
  return found ?? (character ? { icon: User, tone: "character" } : { icon: Box, tone: "trinket" });
}

export const isCharacter = (c: Class | undefined) => !!(c?.acts || c?.goals || c?.lineage.includes("animate"));

const cache = new WeakMap<Class, Glyph>();

export function glyphOfClass(c: Class | undefined): Glyph {
  if (!c) return first([], false);
  const glyph =
    cache.get(c) ??
    first([...(c.ancestry ?? []).map(wordOf), ...c.lineage.flatMap((n) => [n, n.split("_").at(-1) ?? ""])], isCharacter(c));
  cache.set(c, glyph);
  return glyph;
}

export function glyphOfSuggestion(s: Suggestion | undefined): Glyph {
  const actions = s?.affordances.filter((a) => a.suggested).map((a) => a.action) ?? [];
  return first(
    [wordOf(s?.concept?.id ?? ""), s?.concept?.parent.replaceAll(" ", "_") ?? "", ...actions],
    s?.kind === "character",
  );
}

export function Badge({ glyph, size = 15 }: { glyph: Glyph; size?: number }) {
  return (
    <span class={`badge ${glyph.tone}`}>
      <Icon of={glyph.icon} size={size} />
    </span>
  );
}
