"""Checks a provider's export against that vendor's own types, and prints how many tools it holds."""

import json
import sys
from pathlib import Path

from pydantic import TypeAdapter


def check(kind, tool):
    """A key that the type does not know is dropped, so the round trip would differ."""
    adapter = TypeAdapter(kind)
    assert adapter.dump_python(adapter.validate_python(tool), mode="json") == tool, tool


def check_openai_strict(function):
    """The SDK's own rewrite for strict mode must have nothing left to do."""
    from openai.lib._pydantic import _ensure_strict_json_schema

    if function["strict"]:
        copy = json.loads(json.dumps(function["parameters"]))
        assert _ensure_strict_json_schema(copy, path=(), root=copy) == function["parameters"], function


provider, tools = sys.argv[1], json.loads(Path(sys.argv[2]).read_bytes())
for tool in tools:
    if provider == "openai":
        from openai.types.chat import ChatCompletionFunctionToolParam

        check(ChatCompletionFunctionToolParam, tool)
        check_openai_strict(tool["function"])
    elif provider == "openai-responses":
        from openai.types.responses import FunctionToolParam

        check(FunctionToolParam, tool)
        check_openai_strict(tool)
    elif provider == "anthropic":
        from anthropic.types import ToolParam

        check(ToolParam, tool)
    elif provider == "gemini":
        from google.genai.types import Tool

        assert Tool.model_validate(tool).model_dump(by_alias=True, exclude_none=True) == tool
    else:
        from ollama import Tool

        kept = Tool.model_validate(tool).function
        assert kept.name == tool["function"]["name"]
        assert list(kept.parameters.properties) == list(tool["function"]["parameters"]["properties"])
print(len(tools[0]["functionDeclarations"] if provider == "gemini" else tools))
