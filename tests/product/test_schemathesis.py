"""`TEST_EXAMPLES=100` runs the long version."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = os.environ.get("TEST_EXAMPLES", "2")

# A made-up account id would end every call at the first check, and a wait would only take its time.
HOOKS = """
import schemathesis

@schemathesis.hook
def before_call(context, case, **options):
    if isinstance(case.body, dict) and case.path != "/api/v1/whoami":
        real = {{name: value for name, value in {real!r}.items() if isinstance(case.body.get(name), str)}}
        case.body |= real | ({{"wait_seconds": 0}} if case.path.endswith(("_wait", "_lease")) else {{}})
"""


@pytest.mark.one_database
@pytest.mark.outside
def test_no_request_that_the_openapi_document_suggests_gives_a_500(world, tmp_path):
    admin = world.member("root", roles=["admin", "employer"])
    real = {"account_id": world.account_id, "workspace_id": "General", "channel_id": "#general", "user_id": "ben"}
    real["message_id"] = admin.say("#general", f"@{world.ben.handle} hello")
    (tmp_path / "hooks.py").write_text(HOOKS.format(real=real))
    server = world.serve(KOLLEGE_LOG_LEVEL="debug")
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/api/v1/openapi.json"]
    command += ["--header", f"Authorization: Bearer {admin.token}", "--phases", "fuzzing", "--max-examples", EXAMPLES]
    command += ["--checks", "not_a_server_error,response_schema_conformance", "--seed", "1", "--no-color"]
    command += ["--generation-database", "none", "--suppress-health-check", "all", "--request-timeout", "60"]
    hooked = os.environ | {"SCHEMATHESIS_HOOKS": "hooks", "PYTHONPATH": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=hooked, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-2000:]
    assert server.output.count('"status":200') > 20
    assert '"level":"error"' not in server.output
