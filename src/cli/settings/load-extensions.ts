/** Loads the extensions that are configured. The code of the others is never imported. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Host, Loaded } from "../../extensions/host.ts";
import { isInside } from "../../governance/paths/places.ts";
import { parseJson } from "../../platform/json-file.ts";
import { namesIn } from "../../platform/places.ts";
import { foldersFromRoot } from "../../platform/repository.ts";
import type { Config } from "./config.ts";
import type { Layer } from "./config-schema.ts";
import { EXTENSIONS } from "./extensions.ts";

/**
 * Returns the extensions by settings key, and all layers, with those that plugins added. Rejects
 * for bad settings, before anything is started.
 */
export async function loadExtensions(
  config: Config,
  shared: Omit<Host, "folders" | "addSettings">,
): Promise<{ extensions: Map<string, Loaded>; layers: Layer[] }> {
  const layers = [...config.layers];
  async function addSettings(source: string, values: Layer["values"]): Promise<void> {
    const layer = { source, values };
    await checkLayer(layer);
    // Below the user's own, so that they can overrule it.
    layers.unshift(layer);
  }
  for (const layer of layers) await checkLayer(layer);

  const loaded = new Map<string, Loaded>();
  for (const { key, always, folders: places = [], inherited = [], load } of EXTENSIONS) {
    const settings = layers.flatMap(({ source, values }) =>
      values[key] === undefined ? [] : [{ source, value: values[key] as never }],
    );
    // A plugin runs code, so the workspace's plugins load only once the workspace is trusted.
    const allowed = places.filter((place) => place !== ".bridle/plugins" || config.trust.isGiven);
    const located = allowed.map((place) =>
      shared.locate(place.replace("$BRIDLE_HOME", () => config.home)),
    );
    located.push(...inRepository(inherited, config.workspace, shared));
    const folders = [...new Set(located)].filter((folder) => existsSync(folder));
    if (!always && settings.length + folders.length === 0) continue;
    const extension = await (await load()).load(settings, { ...shared, folders, addSettings });
    if (extension) loaded.set(key, extension);
  }
  return { extensions: loaded, layers };
}

/** The nearest last. A folder above the workspace is left out if a symlink in it leads elsewhere. */
function inRepository(
  names: readonly string[],
  workspace: string,
  { places, notify }: Pick<Host, "places" | "notify">,
): string[] {
  return foldersFromRoot(workspace).flatMap((parent) =>
    names
      .map((name) => join(parent, name))
      .filter((folder) => {
        const leaves = (name: string): boolean =>
          !isInside(places, places.resolve(name, folder), places.resolve(parent));
        const stray = parent !== workspace && namesIn(folder).find(leaves);
        if (stray) notify(`${folder} is left out, because ${stray} leads outside ${parent}.`);
        return !stray;
      }),
  );
}

/** Rejects if a layer's settings for some extension are wrong. Starts nothing. */
export async function checkLayer({ source, values, text, isOurs }: Layer): Promise<void> {
  if (isOurs) return;
  for (const { key, load } of EXTENSIONS) {
    if (values[key] === undefined) continue;
    const { schema, verify } = await load();
    parseJson(text ?? JSON.stringify(values), source, { properties: { [key]: schema(source) } });
    verify?.({ source, value: values[key] as never });
  }
}
