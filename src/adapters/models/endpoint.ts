/**
 * Works out whom to call, and with which key. The rule that shapes it: a key goes only where the
 * user plainly meant it to. A model's name is a weak clue, since open models run on many hosts.
 */
import { didYouMean } from "../../kernel/suggest.ts";
import { PROVIDERS, type Provider } from "./providers.ts";

export interface ModelOptions {
  readonly baseUrl?: string;
  /** The default is the provider's usual variable in `env`. */
  readonly apiKey?: string;
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** New providers, or changes to known ones. */
  readonly providers?: Readonly<Record<string, Partial<Provider>>>;
  readonly contextWindow?: number;
  readonly maxOutputTokens?: number;
  readonly idleTimeoutMs?: number;
}

export interface Endpoint extends Provider, Pick<ModelOptions, "idleTimeoutMs"> {
  /** `provider/id` */
  readonly name: string;
  readonly id: string;
  readonly key?: string;
  /** Whether the key came from `tokenEnv`. */
  readonly isToken: boolean;
  /** What to add to an error, if the provider's name may really be a part of the model's id. */
  readonly advice: string;
}

type Row = Provider & { readonly name: string };

/** Throws, saying what to set, if the provider or its key cannot be found. */
export function endpointFor(spec: string, options: ModelOptions): Endpoint {
  const { env = {}, idleTimeoutMs } = options;
  const rows = rowsOf(options.providers);
  const given = options.apiKey?.trim() || undefined;
  const named = rows.find(({ name }) => spec.startsWith(`${name}/`));
  const id = named ? spec.slice(named.name.length + 1) : spec;
  if (id === "") throw new Error(`"${spec}" names no model. Write PROVIDER/ID.`);

  const byKey = rows.find(({ keyPrefix }) => keyPrefix && given?.startsWith(keyPrefix));
  const told = named ?? (options.baseUrl ? hostedBy(options.baseUrl, rows) : undefined) ?? byKey;
  const row = told ?? (options.baseUrl ? compatible(options.baseUrl) : guessed(spec, rows));
  const baseUrl = options.baseUrl ?? (env[row.urlEnv ?? ""] || row.baseUrl);

  const host = hostedBy(baseUrl, rows);
  const isForeign = (owner: Row | undefined): boolean =>
    owner !== undefined && host !== undefined && !host.keyless && host.baseUrl !== owner.baseUrl;
  if (isForeign(byKey)) {
    throw new Error(
      `The key given is one of ${byKey?.name}'s, so it is not sent to ${host?.name}.`,
    );
  }
  const keyEnv = isForeign(row) && row.name in PROVIDERS ? host?.keyEnv : row.keyEnv;
  const read = (variable = ""): string | undefined => env[variable]?.trim() || undefined;
  const token = keyEnv === row.keyEnv ? read(row.tokenEnv) : undefined;
  const key = (told || options.baseUrl ? given : undefined) ?? read(keyEnv) ?? token;
  const isElsewhere = named && !named.keyless && host?.baseUrl !== named.baseUrl;
  const whole = `${host?.name ?? "vllm"}/${spec}`;
  const advice = isElsewhere ? ` If that server calls the model "${spec}", write ${whole}.` : "";
  if (!key && keyEnv && !row.keyless) {
    const other = told ? "" : `, or name the provider: ${row.name}/${id}`;
    throw new Error(`${row.name}/${id} needs a key. Set ${keyEnv}${other}.${advice}`);
  }
  if (key && /[^!-~]/.test(key)) {
    throw new Error(`The key for ${row.name} holds a space or an odd character. Copy it again.`);
  }
  const { contextWindow = row.contextWindow, maxOutputTokens = row.maxOutputTokens } = options;
  const tellsWindow =
    row.tellsWindow && !(options.contextWindow ?? options.providers?.[row.name]?.contextWindow);
  const name = `${row.name}/${id}`;
  const limits = { contextWindow, tellsWindow, maxOutputTokens, idleTimeoutMs };
  return { ...row, ...limits, name, id, baseUrl, key, isToken: key === token, advice };
}

function rowsOf(added: ModelOptions["providers"] = {}): Row[] {
  return Object.keys({ ...PROVIDERS, ...added }).map((name) => {
    const { baseUrl, ...row } = { ...PROVIDERS[name], ...added[name] };
    if (!baseUrl) throw new Error(`The provider "${name}" needs a "baseUrl".`);
    return { ...row, baseUrl, name };
  });
}

/** Compares whole hosts: `api.openai.com.example.net` is nobody that we know. */
function hostedBy(baseUrl: string, rows: readonly Row[]): Row | undefined {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.password) {
    const example = "http://localhost:8080/v1";
    throw new Error(`The base URL must be an http(s) address without a password, like ${example}.`);
  }
  const hostsOf = (row: Row): string[] => [
    ...(row.hosts ?? []),
    URL.canParse(row.baseUrl) ? new URL(row.baseUrl).host : "",
  ];
  return rows.find((row) => hostsOf(row).some((host) => [url.host, `:${url.port}`].includes(host)));
}

function compatible(baseUrl: string): Row {
  return { name: "compatible", baseUrl, keyless: true };
}

function guessed(spec: string, rows: readonly Row[]): Row {
  const names = rows.map(({ name }) => name);
  const typo = spec.includes("/") ? didYouMean(spec.slice(0, spec.indexOf("/")), names) : "";
  // `vendor/model` and `name:tag` say more than the name that stands in them.
  const mark = ["/", ":"].find((each) => spec.includes(each));
  const row = rows.find(({ models }) =>
    mark ? models === mark : models && new RegExp(models, "i").test(spec),
  );
  if (row && !typo) return row;
  const advice = typo || ` Write PROVIDER/ID, with one of: ${names.join(", ")}.`;
  throw new Error(`No provider is known for the model "${spec}".${advice}`);
}
