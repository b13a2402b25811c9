// These packages are ES modules only, so they can be resolved only from a file in this folder.
export { Agent } from "@earendil-works/pi-agent-core";
export { createAssistantMessageEventStream } from "@earendil-works/pi-ai";
