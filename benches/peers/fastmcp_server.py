"""The `list-issues` tool on FastMCP. Arguments: the stand-in's address, and its root certificate."""

import json
import os
import ssl
import sys
from typing import Annotated, Literal
from urllib.parse import quote

import httpx
import jmespath
from fastmcp import FastMCP
from pydantic import Field

PICK = jmespath.compile("[].{number: number, title: title, author: user.login}")

server = FastMCP("issues")
client = httpx.AsyncClient(
    base_url=f"https://{sys.argv[1]}",
    headers={"Accept": "application/json", "Authorization": f"Bearer {os.environ['TOKEN']}"},
    verify=ssl.create_default_context(cadata=sys.argv[2]),
    trust_env=False,
)


@server.tool(name="list-issues", output_schema=None)
async def list_issues(
    owner: Annotated[str, Field(max_length=39)],
    repo: str,
    state: Literal["open", "closed", "all"] = "open",
    labels: str | None = None,
    limit: Annotated[int, Field(ge=1, le=100)] = 20,
) -> str:
    """Lists the issues of a repository, newest first."""
    query = {"state": state, "per_page": str(limit)} | ({} if labels is None else {"labels": labels})
    path = f"/repos/{quote(owner, safe='')}/{quote(repo, safe='')}/issues"
    reply = await client.get(path, params=query, extensions={"sni_hostname": "api.example.com"})
    return json.dumps(PICK.search(reply.raise_for_status().json()))


server.run(show_banner=False, log_level="ERROR")
