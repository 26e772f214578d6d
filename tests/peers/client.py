"""Lists and calls with the official Python client, 1.x or 2.x. Arguments: a URL, or a command."""

import asyncio
import json
import sys

import mcp
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client


async def look(session):
    def dump(model):
        return model.model_dump(by_alias=True)

    tool = next(tool for tool in dump(await session.list_tools())["tools"] if tool["name"] == "rows")
    result = dump(await session.call_tool("rows", {"limit": 1}))
    return {
        "title": tool["title"],
        "read_only": tool["annotations"]["readOnlyHint"],
        "text": result["content"][0]["text"],
        "name": result["structuredContent"]["result"][0]["name"],
        "refused": dump(await session.call_tool("rows", {"limit": 0}))["isError"],
    }


async def main(target, *args):
    if target.startswith("http://"):
        transport = streamable_http_client(target)
    else:
        transport = stdio_client(mcp.StdioServerParameters(command=target, args=list(args)))
    if hasattr(mcp, "Client"):
        async with mcp.Client(transport) as client:
            return await look(client)
    async with transport as streams, mcp.ClientSession(*streams[:2]) as session:
        await session.initialize()
        return await look(session)


print(json.dumps(asyncio.run(main(*sys.argv[1:]))))
