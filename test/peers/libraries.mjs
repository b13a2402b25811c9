// Lets the tests in other folders import these from here.
export * as otel from "@opentelemetry/sdk-trace-base";
export { toStandardJsonSchema } from "@valibot/to-json-schema";
export { type } from "arktype";
export * as v from "valibot";
export { z } from "zod";
