// Runs command.ts from a bundle, which plays seeds much faster than the same code under tsx.
import { fileURLToPath, pathToFileURL } from "node:url";
import { bundle } from "../support/bundle.mjs";

const [program] = await bundle([fileURLToPath(new URL("command.ts", import.meta.url))]);
await import(pathToFileURL(program));
