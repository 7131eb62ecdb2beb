import { quietly } from "../model/problem.ts";

/** An object from a host, of which nothing is known yet. */
export type Fields = Record<string, unknown>;

export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

/** Undefined for a text that is not JSON. */
export const parseJson = (text: string | undefined): unknown => quietly(() => JSON.parse(text ?? ""));

export const jsonFields = (text: string | undefined) => fieldsOf(parseJson(text));

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value ? value : undefined;
}

/** The text of a string, of a list of content blocks, or of an object that holds either as `content`. */
export function contentText(value: unknown): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.flatMap((block) => textOf(fieldsOf(block).text) ?? []).join("\n");
  const { content } = fieldsOf(value);
  return content ? contentText(content) : "";
}
