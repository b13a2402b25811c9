import assert from "node:assert/strict";
import { total } from "./src/total.mjs";

assert.equal(total([2, 3]), 5);
