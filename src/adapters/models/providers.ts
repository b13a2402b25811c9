/**
 * The providers, as data. No code anywhere asks which provider it is talking to; it reads a field
 * of the row. So one more provider is one more row, here or in the settings.
 */

export interface Provider {
  /** The default is `chat`, for Chat Completions. */
  readonly wire?: "chat" | "anthropic" | "responses";
  readonly baseUrl: string;
  /** The variables that hold its key, a bearer token to use instead, and another address. */
  readonly keyEnv?: string;
  readonly tokenEnv?: string;
  readonly urlEnv?: string;
  /** Set if it works without a key. */
  readonly keyless?: boolean;

  /** To recognise it by: further hosts, the start of a key, a pattern for a model's name. */
  readonly hosts?: readonly string[];
  readonly keyPrefix?: string;
  readonly models?: string;

  readonly contextWindow?: number;
  /** Set if Ollama's `/api/ps` tells the window. `contextWindow` then holds only if it does not. */
  readonly tellsWindow?: boolean;
  readonly maxOutputTokens?: number;
  /** Set if it drops the start of a long prompt instead of refusing it. */
  readonly truncates?: boolean;
  /**
   * Thinking goes back in the field that it came in, unless it must `never` or `always` be there.
   * With `tags`, thinking that came in `<think>` tags goes back in them.
   */
  readonly reasoning?: "never" | "always" | "tags";
  /** Set if its models take no pictures. */
  readonly textOnly?: boolean;
  /** What to put on a call that another model made, where it demands a signature. */
  readonly foreignSignature?: string;
  /** Set if it refuses `stream_options`, and a user's message straight after a tool's. */
  readonly strict?: boolean;
  /** The name of the cap on output in Chat Completions. The default is `max_tokens`. */
  readonly capField?: string;
  readonly headers?: Readonly<Record<string, string>>;
}

export const PROVIDERS: Readonly<Record<string, Provider>> = {
  anthropic: {
    wire: "anthropic",
    baseUrl: "https://api.anthropic.com",
    keyEnv: "ANTHROPIC_API_KEY",
    tokenEnv: "ANTHROPIC_AUTH_TOKEN",
    urlEnv: "ANTHROPIC_BASE_URL",
    keyPrefix: "sk-ant-",
    models: "^claude",
    contextWindow: 200_000,
    maxOutputTokens: 64_000,
  },
  openai: {
    wire: "responses",
    baseUrl: "https://api.openai.com/v1",
    keyEnv: "OPENAI_API_KEY",
    urlEnv: "OPENAI_BASE_URL",
    keyPrefix: "sk-proj-",
    models: "^(gpt|o[134]\\b)",
    capField: "max_completion_tokens",
  },
  openrouter: {
    baseUrl: "https://openrouter.ai/api/v1",
    keyEnv: "OPENROUTER_API_KEY",
    keyPrefix: "sk-or-",
    models: "/",
  },
  deepseek: {
    baseUrl: "https://api.deepseek.com/v1",
    keyEnv: "DEEPSEEK_API_KEY",
    models: "^deepseek",
    textOnly: true,
    reasoning: "always",
  },
  dashscope: {
    baseUrl: "https://dashscope.aliyuncs.com/compatible-mode/v1",
    keyEnv: "DASHSCOPE_API_KEY",
    hosts: ["dashscope-intl.aliyuncs.com"],
    models: "^qwen",
  },
  gemini: {
    baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai",
    keyEnv: "GEMINI_API_KEY",
    keyPrefix: "AIza",
    models: "^gemini",
    foreignSignature: "skip_thought_signature_validator",
  },
  groq: {
    baseUrl: "https://api.groq.com/openai/v1",
    keyEnv: "GROQ_API_KEY",
    keyPrefix: "gsk_",
    reasoning: "never",
  },
  mistral: {
    baseUrl: "https://api.mistral.ai/v1",
    keyEnv: "MISTRAL_API_KEY",
    models: "^(mis|mix|codes|devs|magis)tral",
    reasoning: "never",
    strict: true,
  },
  xai: {
    baseUrl: "https://api.x.ai/v1",
    keyEnv: "XAI_API_KEY",
    keyPrefix: "xai-",
    models: "^grok",
  },
  moonshot: {
    baseUrl: "https://api.moonshot.ai/v1",
    keyEnv: "MOONSHOT_API_KEY",
    models: "^(kimi|moonshot)",
    reasoning: "always",
  },
  zhipu: {
    baseUrl: "https://open.bigmodel.cn/api/paas/v4",
    keyEnv: "ZHIPUAI_API_KEY",
    models: "^glm",
  },
  minimax: {
    baseUrl: "https://api.minimax.io/v1",
    keyEnv: "MINIMAX_API_KEY",
    models: "^minimax",
    reasoning: "tags",
  },
  cerebras: {
    baseUrl: "https://api.cerebras.ai/v1",
    keyEnv: "CEREBRAS_API_KEY",
    keyPrefix: "csk-",
  },
  ollama: {
    baseUrl: "http://localhost:11434/v1",
    keyless: true,
    hosts: [":11434"],
    models: ":",
    contextWindow: 4_096,
    tellsWindow: true,
    truncates: true,
  },
  llamacpp: { baseUrl: "http://localhost:8080/v1", keyEnv: "LLAMA_API_KEY", keyless: true },
  vllm: { baseUrl: "http://localhost:8000/v1", keyEnv: "VLLM_API_KEY", keyless: true },
};
