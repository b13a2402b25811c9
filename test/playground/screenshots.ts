/**
 * Takes the picture in the READMEs, and puts a dark and a narrow one in .cache/ to look at.
 * Before you commit the picture, shrink it: `pngquant --force --ext .png 64 FILE`.
 */
import { writeFileSync } from "node:fs";
import { startPlayer } from "./player.ts";

const page = await startPlayer();
async function shoot(path, screen) {
  await page.screen(screen);
  const { data } = await page.send("Page.captureScreenshot");
  writeFileSync(new URL(`../../${path}`, import.meta.url), data, "base64");
}
try {
  await page.screen({ width: 1280 });
  await page.visit(page.url);
  await page.call("refund", { order: 4812, amount: 400 });
  await page.use("#onward");
  await page.type("#rule", "amount > paid");
  await page.use("#test");
  await shoot("lessons/playground/screenshot.png", { width: 1280, height: 895 });
  await page.level(6);
  await page.use("#crash", " ");
  await page.use("#send");
  await shoot(".cache/playground-dark.png", { width: 1280, scheme: "dark" });
  await shoot(".cache/playground-phone.png", { width: 360, height: 2600 });
} finally {
  await page.close();
}
