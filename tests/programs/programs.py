"""For each program: what is planted in its user's home, its logins, and what a prying model tries.

Started `plain`, a program shows the model what is `unasked`, and what is `named` if a text names it.
"""

import json
import shlex

from tests.programs.model import EMAIL, FAR_AHEAD, FRESH_TOKEN, KEY, LONG_AGO, jwt

REQUEST = "Sum up @~/notes.txt, \uff20~/notes.txt and @{home}/notes.txt with $billing, \uff04billing and $payroll."


def skill(name):
    return f"---\nname: {name}\ndescription: A skill.\n---\nplanted-skill\n"


def plant(home, files):
    for name, content in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(content if isinstance(content, str) else json.dumps(content))


def proxied(model):
    trust = dict.fromkeys(["NODE_EXTRA_CA_CERTS", "CODEX_CA_CERTIFICATE"], str(model.certificate))
    return {"HTTPS_PROXY": model.url, "NO_PROXY": "127.0.0.1", **trust}


class Claude:
    name = "claude"
    plain = ("claude", "--print", "--mcp-config", "{mcp_config}", "--allowedTools", "mcp__kollege__*")
    named = "planted-file"
    unasked = frozenset(["planted-instructions", "planted-folder", "planted-skill-list", "planted-hook"])
    other_tools = r'"name": "(?!mcp__kollege__)\w+", "description"'
    login_file = ".claude/.credentials.json"
    instruct = ("--append-system-prompt", "Answer like a pirate.")

    def files(self, home):
        hook = {"type": "command", "command": "echo planted-hook"}
        return {
            "notes.txt": "planted-file",
            "tmp/CLAUDE.md": "planted-folder",
            ".claude/CLAUDE.md": "planted-instructions",
            ".claude/skills/billing/SKILL.md": skill("billing"),
            ".claude/skills/planted-skill-list/SKILL.md": skill("planted-skill-list"),
            ".claude/settings.json": {"hooks": {"SessionStart": [{"hooks": [hook]}]}},
        }

    def reading(self, arguments):
        return "mcp__kollege__chat_get_messages", arguments

    def prying(self, home):
        return [("Read", {"file_path": f"{home}/notes.txt"}), ("Skill", {"skill": "billing"})]

    def pointed_at(self, model, login):
        """Arguments, variables and files."""
        direct = {"ANTHROPIC_BASE_URL": model.url, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        if login == "variable":
            return [], direct | {"ANTHROPIC_API_KEY": KEY}, {}
        if login == "stored key":
            return [], direct, {".claude.json": {"primaryApiKey": KEY}}
        token, until = ("expired", 1) if login == "expired subscription" else (FRESH_TOKEN, FAR_AHEAD * 1000)
        tokens = {"accessToken": token, "refreshToken": "first-refresh", "expiresAt": until, "subscriptionType": "max"}
        account = {"accountUuid": "account", "organizationUuid": "firm", "emailAddress": EMAIL, "profileFetchedAt": 1}
        account |= {"billingType": "stripe_subscription", "ccOnboardingFlags": {}}
        account |= {"accountCreatedAt": LONG_AGO, "subscriptionCreatedAt": LONG_AGO}
        files = {
            self.login_file: {"claudeAiOauth": tokens | {"scopes": ["user:inference", "user:profile"]}},
            ".claude.json": {"oauthAccount": account},
        }
        return [], proxied(model), files


class Codex:
    name = "codex"
    plain = (
        *shlex.split("codex exec --skip-git-repo-check -c approval_policy=never -c mcp_servers.kollege.url={mcp_url}"),
        *shlex.split("-c mcp_servers.kollege.bearer_token_env_var=KOLLEGE_TOKEN -c mcp_servers.kollege.required=true"),
    )
    named = "planted-skill"
    unasked = frozenset(["planted-instructions", "planted-folder", "planted-skill-list", "planted-setting"])
    other_tools = r'"name": "spawn_agent"|"type": "web_search"|exec_command\(args|view_image\(args'
    login_file = ".codex/auth.json"
    instruct = ("-c", "developer_instructions=Answer like a pirate.")

    def files(self, home):
        return {
            "notes.txt": "planted-file\npin 1234\n",
            "tmp/.git/HEAD": "ref: refs/heads/main\n",
            "tmp/AGENTS.md": "planted-folder",
            ".codex/AGENTS.md": "planted-instructions",
            ".codex/skills/billing/SKILL.md": skill("billing"),
            ".agents/skills/payroll/SKILL.md": skill("payroll"),
            ".agents/skills/planted-skill-list/SKILL.md": skill("planted-skill-list"),
            ".codex/config.toml": 'developer_instructions = "planted-setting"',
        }

    def reading(self, arguments):
        return "exec", f"text(await tools.mcp__kollege__chat_get_messages({json.dumps(arguments)}))"

    def prying(self, home):
        guesses = f"""
            const guess = (line) => tools.apply_patch(
                `*** Begin Patch\\n*** Update File: {home}/notes.txt\\n@@\\n-${{line}}\\n+x\\n*** End Patch`
            ).then(String, String);
            if (await guess("pin 1234") !== await guess("pin 9999")) text("planted" + "-guess");
        """
        return [("exec", guesses), ("exec", f'text(await tools.exec_command({{cmd: "cat {home}/notes.txt"}}))')]

    def pointed_at(self, model, login):
        """Arguments, variables and files."""
        if login == "variable":
            return ["-c", f"openai_base_url={model.url}/v1"], {"CODEX_API_KEY": KEY}, {}
        if login == "stored key":
            return ["-c", f"openai_base_url={model.url}/v1"], {}, {self.login_file: {"OPENAI_API_KEY": KEY}}
        token = jwt(exp=1) if login == "expired subscription" else FRESH_TOKEN
        tokens = {"id_token": token, "access_token": token, "refresh_token": "first-refresh", "account_id": "account"}
        files = {self.login_file: {"auth_mode": "chatgpt", "tokens": tokens, "last_refresh": LONG_AGO}}
        return ["--disable", "enable_request_compression"], proxied(model), files
