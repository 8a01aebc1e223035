// Written by kbd export code. Don't edit it: export it again.
import type { Event as AnyEvent, Condition, Step } from "kbd";

export const Classes = [
  "adventurer",
  "altar_station",
  "altar_worker",
  "animal_being",
  "animal_feed",
  "animal_trough",
  "animate",
  "aquatic",
  "ash_heap",
  "banner",
  "barrel",
  "bartender",
  "bear_sized",
  "bed",
  "bedstead",
  "bench",
  "bench_station",
  "bench_worker",
  "book",
  "bowl",
  "brave_by_nature",
  "bread",
  "bread_loaf",
  "bread_maker",
  "breakable",
  "brewing_station",
  "broken_pieces",
  "building_site",
  "candle",
  "caregiver",
  "cat_sized",
  "chair",
  "chandelier",
  "cheese",
  "chest",
  "choppable",
  "chopping_tool",
  "clay_lump",
  "cleaner",
  "climbable",
  "combatant",
  "console_station",
  "console_worker",
  "cook",
  "cookable",
  "cooker",
  "cooking_place",
  "counted_in_uses",
  "counter",
  "counter_station",
  "counter_worker",
  "craft_worker",
  "crafted_good",
  "crafting_station",
  "crate",
  "cultivated",
  "currency",
  "customer",
  "cutting_edge",
  "dairy_worker",
  "dance_performer",
  "depot",
  "desk_station",
  "desk_worker",
  "diggable",
  "digging_tool",
  "dirty_dish",
  "diversion",
  "dog_sized",
  "door",
  "drink_dispenser",
  "drinkable",
  "drinker",
  "drivable",
  "dry_cask",
  "dweller",
  "earth_worker",
  "earthen",
  "earthenware",
  "eater",
  "edible",
  "elephant_sized",
  "enclosure",
  "engine_station",
  "enthroned_worker",
  "exerciser",
  "faint_hearted",
  "farm_animal",
  "field_worker",
  "fierce_animal",
  "fierce_by_nature",
  "fillable",
  "fine_sight",
  "fireplace",
  "fish_catcher",
  "fishing_spot",
  "fishing_tool",
  "flammable",
  "food_store",
  "forage",
  "forcible",
  "fresh_milk",
  "fresh_produce",
  "full_pail",
  "full_vessel",
  "fun_seeker",
  "game_stalker",
  "game_trap",
  "glasswork",
  "glassy",
  "gone_bad",
  "grain_crop",
  "grazer",
  "guard",
  "guard_post",
  "handiwork",
  "harvestable",
  "healing_draught",
  "hearth",
  "heat_source",
  "home_fire",
  "host",
  "hot_meal",
  "house_worker",
  "humanoid",
  "huntable",
  "icework",
  "innkeeper",
  "instructor",
  "joke_teller",
  "jug",
  "keg_ale",
  "kitchen_worker",
  "lab_station",
  "lab_worker",
  "lantern",
  "larder",
  "large_vessel",
  "lavatory",
  "lawkeeper",
  "learner",
  "lightable",
  "living_animal",
  "lock_key",
  "lockable",
  "loose_coin",
  "lute",
  "man_eater",
  "meat_eater",
  "mechanical",
  "meltable",
  "mess",
  "metallic",
  "metalwork",
  "milkable",
  "minable",
  "mine_worker",
  "mining_tool",
  "monstrous",
  "mug",
  "music_player",
  "musical",
  "neighbourly",
  "new_tool",
  "nightstand",
  "on_the_mains",
  "open_store",
  "openable",
  "operable",
  "ore_lump",
  "oven",
  "packed_food",
  "page_writer",
  "painting",
  "pan",
  "pantry",
  "paper_goods",
  "paper_worker",
  "papery",
  "passing_mess",
  "patron",
  "performer",
  "perishable",
  "person_by_nature",
  "pettable",
  "pilferer",
  "place_of_prayer",
  "plant_eater",
  "plant_food",
  "playable",
  "player",
  "point_of_sale",
  "poor_seat",
  "poor_water",
  "portable",
  "pot",
  "potion_maker",
  "producer",
  "protective",
  "provisions",
  "purchaser",
  "pushable",
  "raw_fish",
  "raw_food",
  "raw_material",
  "raw_meat",
  "raw_wool",
  "readable",
  "reader",
  "reading_matter",
  "receptacle",
  "regular",
  "remedy",
  "renewable",
  "repair_worker",
  "repairable",
  "resting_place",
  "rideable",
  "ringable",
  "roaming_monster",
  "roaming_robot",
  "rock_face",
  "rug",
  "sack",
  "searchable",
  "seat",
  "self_defender",
  "sentry",
  "server",
  "sheaf",
  "shearable",
  "shelf_rack",
  "shield",
  "site_worker",
  "sitter",
  "sleeper",
  "sliceable",
  "smashable",
  "smithing_station",
  "snack_machine",
  "sociable",
  "solid_fuel",
  "song_singer",
  "space",
  "spilt_liquid",
  "split_log",
  "sports_gear",
  "spout",
  "stew",
  "stock_keeper",
  "stonework",
  "stony",
  "stool",
  "storehouse",
  "stout_hearted",
  "surface",
  "table",
  "takes_no_side",
  "talker",
  "tapped_cask",
  "teaching_station",
  "textile",
  "throne_station",
  "tool_user",
  "trade_good",
  "training_aid",
  "trap_setter",
  "traveller",
  "tree_feller",
  "under_age",
  "usually_earthen",
  "usually_glassy",
  "usually_meltable",
  "usually_metallic",
  "usually_papery",
  "usually_stony",
  "usually_wooden",
  "usually_woven",
  "valuable",
  "vehicle_driver",
  "vendor",
  "vulnerable",
  "waiter",
  "wall",
  "wall_torch",
  "wall_window",
  "wardrobe",
  "wary_animal",
  "wary_person",
  "washbasin",
  "watchable",
  "water_source",
  "wearable",
  "wieldable",
  "with_a_hob",
  "wolf_sized",
  "wooden",
  "woodwork",
  "work_axe",
  "work_pick",
  "work_rod",
  "work_spade",
  "workstation",
  "worshipper",
  "woven",
  "writing_place",
  "written_page",
  "yielding",
] as const;
export type Class = (typeof Classes)[number];

export const Actions = [
  "admire",
  "arrest",
  "bake",
  "brew",
  "build",
  "buy",
  "change_tools",
  "chop",
  "clean",
  "climb",
  "close",
  "contain",
  "cook",
  "craft",
  "cut",
  "dance",
  "dig",
  "drink",
  "drive",
  "drop",
  "drop_in",
  "eat",
  "extinguish",
  "feed",
  "fight",
  "fill",
  "fish",
  "give",
  "give_back",
  "give_up",
  "go",
  "greet",
  "guard",
  "harvest",
  "heal",
  "hunt",
  "ignite",
  "joke",
  "lie",
  "light",
  "listen",
  "lock",
  "milk",
  "mine",
  "open",
  "operate",
  "pay",
  "pet",
  "pick_lock",
  "pick_up",
  "plate_up",
  "play",
  "pour",
  "pray",
  "put",
  "read",
  "relieve",
  "repair",
  "repay",
  "report",
  "rest",
  "ride",
  "ring",
  "search",
  "sell",
  "serve",
  "set_out",
  "shear",
  "sheathe",
  "sing",
  "sit",
  "sleep",
  "smash",
  "steal",
  "stoke",
  "store",
  "stretch",
  "study",
  "supply_shop",
  "sweep",
  "switch_off",
  "take_off",
  "talk",
  "teach",
  "tend",
  "throw",
  "train",
  "unlock",
  "use",
  "warm_up",
  "wash",
  "watch",
  "water",
  "wear",
  "wield",
  "wipe",
  "work",
  "write",
] as const;
export type Action = (typeof Actions)[number];

export const Goals = [
  "amuse_oneself",
  "arrest_thief",
  "bake",
  "brew",
  "build",
  "buy",
  "change_tools",
  "chop",
  "clean",
  "come_to_eat",
  "cook",
  "craft",
  "dance",
  "defend",
  "deliver",
  "depart",
  "dig",
  "do_shift",
  "draw_weapon",
  "drink",
  "drive",
  "eat",
  "eat_elsewhere",
  "end_visit",
  "farm",
  "fight",
  "fish",
  "flee",
  "give_back",
  "go_to_bed",
  "guard",
  "harvest",
  "heal",
  "herd",
  "hunt",
  "joke",
  "limber_up",
  "make_meals",
  "mend",
  "milk",
  "mine",
  "odd_job",
  "plate_up",
  "play",
  "pocket",
  "pray",
  "prey",
  "put_out_fire",
  "ransack",
  "read",
  "repair",
  "repay_debt",
  "report_assault",
  "report_theft",
  "roam",
  "sell",
  "serve",
  "serve_drinks",
  "shear",
  "sheathe_weapon",
  "shun_fire",
  "sing",
  "sit",
  "sleep",
  "sleep_rough",
  "snatch",
  "steal",
  "stock_up",
  "stroll",
  "study",
  "subdue",
  "supply_shop",
  "take_a_seat",
  "talk",
  "teach",
  "train",
  "trap",
  "use_lavatory",
  "visit_friend",
  "wash_up",
  "welcome",
  "wipe",
  "write",
] as const;
export type Goal = (typeof Goals)[number];

export const Relations = [
  "debt",
  "fear",
  "liking",
  "owns",
  "threat",
] as const;
export type Relation = (typeof Relations)[number];

export const Animations = [
  "aim",
  "boil",
  "burn",
  "climb",
  "dance",
  "dig",
  "draw",
  "dress",
  "drink",
  "drive",
  "eat",
  "fish",
  "hammer",
  "hand_over",
  "kneel",
  "lie",
  "listen",
  "look_around",
  "melt",
  "pick_up",
  "play",
  "pour",
  "pull",
  "push",
  "put_down",
  "reach",
  "read",
  "ride",
  "rummage",
  "scrub",
  "shatter",
  "sheathe",
  "shrug",
  "sing",
  "sit",
  "sleep",
  "slice",
  "stir",
  "stretch",
  "stroke",
  "swing",
  "talk",
  "tend",
  "throw",
  "tinker",
  "tip",
  "turn_key",
  "watch",
  "wave",
  "work",
  "write",
] as const;
export type Animation = (typeof Animations)[number];

export const Sounds = [
  "bell",
  "bubble",
  "chew",
  "chop",
  "clang",
  "click",
  "coins",
  "crackle",
  "crash",
  "creak",
  "flare",
  "gulp",
  "hiss",
  "hit",
  "knock",
  "laughter",
  "pour",
  "rustle",
  "scrape",
  "scratch",
  "scrub",
  "sizzle",
  "snip",
  "snore",
  "song",
  "speech",
  "splash",
  "thud",
  "whoosh",
] as const;
export type Sound = (typeof Sounds)[number];

export const Inputs = [
] as const;
export type Input = (typeof Inputs)[number];

export const EventNames = [
  "assault",
  "atone",
  "attack",
  "befriend",
  "boiling",
  "break",
  "burning",
  "change_effect",
  "change_object",
  "cooling",
  "dine",
  "divert",
  "empty",
  "enjoy_performance",
  "enter",
  "fire_spread",
  "full",
  "harrying",
  "heat_flow",
  "link",
  "liquid_flow",
  "lost",
  "melting",
  "melting_by_fire",
  "noise",
  "overflow",
  "push",
  "simulation",
  "spill",
  "spread",
  "swap_objects",
  "theft",
  "thieve",
  "won",
] as const;
export type EventName = (typeof EventNames)[number];

export type Attributes = {
  "abed": boolean;
  "allegiance": "town" | "neutral" | "monsters" | "outlaws" | "red" | "blue" | "green" | "yellow";
  "aloft": boolean;
  "appetite": number;
  "armed": boolean;
  "asleep": boolean;
  "bedtime": number;
  "bladder": number;
  "boredom": number;
  "broken": boolean;
  "burning": boolean;
  "char": number;
  "charm": number;
  "cooked": boolean;
  "courage": number;
  "curiosity": number;
  "deliveries": number;
  "disrepair": number;
  "dryness": number;
  "dust": number;
  "empty_mass": number;
  "fatigue": number;
  "fill_level": number;
  "filled": boolean;
  "flow_rate": number;
  "fuel": number;
  "goods_made": number;
  "grime": number;
  "hardness": number;
  "has_fought": boolean;
  "health": number;
  "heat_output": number;
  "heating": boolean;
  "hours_dozed": number;
  "hunger": number;
  "idle_hours": number;
  "learning": number;
  "let_down": boolean;
  "liquid": number;
  "lit": boolean;
  "lock_code": number;
  "locked": boolean;
  "loneliness": number;
  "lying": boolean;
  "mass": number;
  "might": number;
  "moisture": number;
  "nourishment": number;
  "open": boolean;
  "owes_for_meal": boolean;
  "performances": number;
  "piety": number;
  "progress": number;
  "protection": number;
  "prowess": number;
  "remorse": number;
  "reserve": number;
  "restlessness": number;
  "rests_taken": number;
  "riding": boolean;
  "ripeness": number;
  "running": boolean;
  "scorch": number;
  "searched": boolean;
  "seated": boolean;
  "shifts_worked": number;
  "sliced": boolean;
  "sociability": number;
  "spending_money": number;
  "spilt": number;
  "stature": number;
  "tainted": boolean;
  "temperament": number;
  "temperature": number;
  "thirst": number;
  "times_used": number;
  "tiring": number;
  "tool_wear": number;
  "unmelted": number;
  "unwatched": number;
  "visiting": boolean;
  "volume": number;
  "waited": number;
  "wake_time": number;
  "wanted": boolean;
  "wares_sold": number;
  "wares_taken_in": number;
  "welcomed": boolean;
  "whim": number;
  "wielded": boolean;
  "work_end": number;
  "work_start": number;
  "worn": boolean;
};

type Fields = Omit<Required<AnyEvent>, "class" | "action" | "goal" | "relation" | "animation" | "sound" | "attribute" | "steps" | "old" | "value"> & {
  class: Class;
  action: Action;
  goal: Goal | Condition;
  steps: Step<{ action: Action }>[];
  relation: Relation;
  animation: Animation;
  sound: Sound;
  attribute: keyof Attributes;
  old: number;
  value: number;
};
type Of<Type, Always extends keyof Fields, Sometimes extends keyof Fields> = { tick: number; type: Type } & Pick<Fields, Always> &
  Partial<Pick<Fields, Sometimes>>;
type Changed = { [A in keyof Attributes]: { attribute: A; old: Attributes[A]; value: Attributes[A] } }[keyof Attributes];

export type Event =
  | (Of<"asked", "actor" | "goal" | "from", "for">)
  | (Of<"awaiting", "actor" | "action" | "target" | "service", never>)
  | (Of<"camera_cut", "name", "message" | "points">)
  | (Of<"cancelled", "actor" | "action" | "step" | "message", "target" | "with" | "service">)
  | (Of<"changed", "id", never> & Changed)
  | (Of<"context_entered", "name", "message" | "points"> & { name: "simulation" })
  | (Of<"context_event", "id" | "name", "for" | "model" | "animation" | "sound"> & { name: "break" | "enjoy_performance" | "push" | "spill" })
  | (Of<"context_left", "name", "message" | "points"> & { name: "simulation" })
  | (Of<"created", "class", "id" | "to" | "quantity" | "unit" | "at" | "into" | "part" | "model" | "animation" | "sound">)
  | (Of<"cue_started", "id" | "service", "model" | "animation" | "sound">)
  | (Of<"cue_stopped", "id" | "service", "model" | "animation" | "sound">)
  | (Of<"declined", "actor" | "goal" | "from" | "message", "for">)
  | (Of<"entered", "id" | "target", never>)
  | (Of<"error", "message", "id">)
  | (Of<"failed", "actor" | "action" | "message", "target" | "with" | "service">)
  | (Of<"goal_abandoned", "actor" | "goal" | "message", "for">)
  | (Of<"goal_blocked", "actor" | "goal" | "message", "for" | "reason" | "causes">)
  | (Of<"goal_interrupted", "actor" | "goal" | "message", "for">)
  | (Of<"goal_met", "actor" | "goal", "for">)
  | (Of<"joined", "actor" | "action" | "target" | "service", "seconds" | "model" | "animation" | "sound">)
  | (Of<"landmark_left", "id" | "name" | "value", "attribute" | "unit"> & { name: "boiling" | "empty" | "full" })
  | (Of<"landmark_reached", "id" | "name" | "value", "attribute" | "unit"> & { name: "boiling" | "empty" | "full" })
  | (Of<"left", "id" | "target", never>)
  | (Of<"moved", "class", "id" | "from" | "to" | "actor" | "quantity" | "unit" | "at" | "into" | "part">)
  | (Of<"noticed", "actor" | "name" | "id" | "message", "target" | "from"> & { name: "assault" | "attack" | "harrying" | "noise" | "theft" })
  | (Of<"objective_failed", "name", "message" | "points"> & { name: "atone" | "befriend" | "dine" | "enter" | "thieve" })
  | (Of<"objective_met", "name", "message" | "points"> & { name: "atone" | "befriend" | "dine" | "enter" | "thieve" })
  | (Of<"parted", "actor" | "action" | "target" | "service", never>)
  | (Of<"performed", "actor" | "action", "target" | "with" | "service" | "model" | "animation" | "sound">)
  | (Of<"planned", "actor" | "goal", "for" | "steps" | "cost">)
  | (Of<"process_started", "name", "for" | "model" | "animation" | "sound"> & { name: "boiling" | "burning" | "cooling" | "fire_spread" | "heat_flow" | "liquid_flow" | "melting" | "melting_by_fire" | "overflow" })
  | (Of<"process_stopped", "name", "for" | "model" | "animation" | "sound"> & { name: "boiling" | "burning" | "cooling" | "fire_spread" | "heat_flow" | "liquid_flow" | "melting" | "melting_by_fire" | "overflow" })
  | (Of<"related", "id" | "relation" | "to", "old" | "value">)
  | (Of<"removed", "class", "id" | "from" | "quantity" | "unit" | "at" | "into" | "part">)
  | (Of<"rewritten", "id" | "name" | "original" | "value", "rewrite"> & { name: "change_effect" | "change_object" | "divert" | "link" | "spread" | "swap_objects" })
  | (Of<"scenario_ended", "name", "message" | "points"> & { name: "lost" | "won" })
  | (Of<"scored", "name", "message" | "points">)
  | (Of<"started", "actor" | "action", "target" | "with" | "service" | "at" | "seconds" | "step" | "model" | "animation" | "sound">)
  | (Of<"stopped", "actor" | "action", "target" | "with" | "service">)
  | (Of<"transformed", "id" | "class" | "from", "model" | "animation" | "sound"> & { from: Class })
  | (Of<"travel_asked", "actor" | "origin" | "at", never>)
  | (Of<"triggered", "name", "message" | "points">)
  | (Of<"unrelated", "id" | "relation" | "to", "old" | "value">)
  | (Of<"walking", "actor" | "action" | "at", "target" | "with" | "service" | "to" | "waypoints" | "pace" | "step">);

/** Give this to KbdClient.startWorld. */
export interface Tavern {
  class: Class;
  action: Action;
  goal: Goal;
  relation: Relation;
  input: Input;
  attributes: Attributes;
  event: Event;
}
