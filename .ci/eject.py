"""Ejects every operation of some real descriptions, and holds each tool.yml to the operation's cases.

From the project's root: python3 .ci/eject.py CORPUS NAME...
It fails if an ejected tool sends another request, or if `gx eject` refuses one without naming a limit.
"""

import gzip
import json
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path


def main(corpus: Path, names: list[str]) -> int:
    runner, project, built = runpy.run_path(str(corpus / "run.py")), Path.cwd(), []
    gx = runner["cargo_build"](project, project, "-p", "gx-cli") / "gx"
    for name in names:
        with tempfile.TemporaryDirectory() as tools:
            runner["write_api"](corpus / name, Path(tools))
            listed = json.loads(subprocess.run([gx, "list", "--json", tools], capture_output=True, check=True).stdout)
            ejected = {}
            for tool in listed:
                done = subprocess.run([gx, "eject", tool["name"], tools], capture_output=True, text=True, check=False)
                if done.returncode == 0:
                    ejected[tool["method"], tool["path"]] = tool
                elif "cannot be ejected: " in done.stderr:
                    print(done.stderr.strip())
                else:
                    sys.exit(done.stderr)
            built.append((name, len(listed), ejected, runner["build_host"](project, Path(tools), f"ejected-{name}")))
    runner["keep_to_loopback"]()
    api, failed = runner["PlainStandIn"]().start(), 0
    for name, count, ejected, program in built:
        for operation in json.loads(gzip.decompress((corpus / name / "cases.json.gz").read_bytes())):
            tool = ejected.get((operation["method"], operation["path"]))
            for case in operation["cases"] if tool else []:
                # Only the request counts, so the call may fail once that has arrived.
                faults = list(runner["call_faults"](program, tool, {**case, "read": None}, api))
                if len(api.received) == 1:
                    faults = list(runner["request_faults"](operation["method"], case, api.received[0]))
                for fault in faults:
                    failed += 1
                    print(f"FAIL {name} {operation['method']} {operation['path']}: {fault[:500]}")
        print(f"{name}: {len(ejected)} of {count} operations ejected")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
