export async function main(): Promise<string | undefined> {
  // The features' tools load zod on first use. A static import here would reach it before it has started.
  await (await import("../app/mcp/server.ts")).serve();
  return "mcp";
}
