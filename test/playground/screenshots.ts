/**
 * Takes the picture in the READMEs, and puts a dark one and small ones in .cache/ to look at.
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
  await shoot("lessons/playground/screenshot.png", { width: 1280, height: 960 });
  await page.level(6);
  await page.use("#crash", " ");
  await page.use("#send");
  await shoot(".cache/playground-dark.png", { width: 1280, scheme: "dark" });
  for (const screen of [
    { width: 375, height: 667 },
    { width: 1366, height: 650 },
  ]) {
    await page.screen(screen);
    await page.startAfresh();
    await page.call("refund", { order: 4812, amount: 400 });
    await shoot(`.cache/playground-${screen.width}-send.png`, screen);
    await page.use("#onward");
    await page.type("#rule", "amount > paid and amount < 5000");
    await page.use("#test");
    await shoot(`.cache/playground-${screen.width}-test.png`, screen);
  }
} finally {
  await page.close();
}
