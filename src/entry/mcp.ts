import { serve } from "../app/mcp/server.ts";

export async function main(): Promise<string | undefined> {
  await serve();
  return "mcp";
}
