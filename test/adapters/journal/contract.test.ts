import { fileJournal } from "../../../src/adapters/journal/file.ts";
import { scratch } from "../../support/folder.ts";
import { journalContract } from "./contract.ts";

journalContract("the file journal", (t) => {
  const { dir } = scratch(t);
  return () => fileJournal(dir);
});
