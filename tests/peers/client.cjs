// Lists and calls with the official TypeScript client. Arguments: a URL, or a command.
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");

async function main(target, ...args) {
  const client = new Client({ name: "test", version: "0" });
  await client.connect(
    target.startsWith("http://")
      ? new StreamableHTTPClientTransport(new URL(target))
      : new StdioClientTransport({ command: target, args }),
  );
  const tool = (await client.listTools()).tools.find((tool) => tool.name === "rows");
  const result = await client.callTool({ name: "rows", arguments: { limit: 1 } });
  const refusal = await client.callTool({ name: "rows", arguments: { limit: 0 } });
  await client.close();
  return {
    title: tool.title,
    read_only: tool.annotations.readOnlyHint,
    text: result.content[0].text,
    name: result.structuredContent.result[0].name,
    refused: refusal.isError,
  };
}

main(...process.argv.slice(2)).then((seen) => console.log(JSON.stringify(seen)));
