// calibrate.ts CHECK DATA WORK: fits a check's part of calibration.json to the choose split, for the weights beside it.
import { join } from "node:path";
import { ASSETS } from "./files.ts";
import { recipeOf } from "./recipe.ts";

const [check, data, work] = Deno.args;
const part = await (await recipeOf(check)).calibrate({ data, work });

const path = join(ASSETS, "calibration.json");
const calibration = { ...JSON.parse(Deno.readTextFileSync(path)), [check === "on-topic" ? "onTopic" : check]: part };
Deno.writeTextFileSync(path, `${JSON.stringify(calibration, null, 2)}\n`);
