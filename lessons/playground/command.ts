/** `npm run playground`: builds the page, and prints the path to open in a browser. */
import { buildPage } from "./build.ts";

console.log(await buildPage());
