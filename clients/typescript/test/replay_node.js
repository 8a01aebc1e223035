// replay_node.js START STEPS SAVE
import { readFileSync, writeFileSync } from "node:fs";
import * as kbd from "kbd";
import { replay } from "./replay.js";

const [start, steps, saveTo] = process.argv.slice(2);
const { printed, save } = await replay(kbd, readFileSync(start), readFileSync(steps, "utf8"));
writeFileSync(saveTo, save);
console.log(printed);
