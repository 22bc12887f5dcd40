import { CircleCheck, Hourglass } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { callAsUser } from "../api/client";
import type { Output, UserRef } from "../api/types";
import { t } from "../lib/i18n";
import { session } from "../state/session";
import { Button, Copyable } from "../ui/Button";
import { closeDialog, Dialog } from "../ui/Dialog";
import { Select } from "../ui/Form";
import { Icon } from "../ui/Icon";

const LOOK_EVERY = 1_500;

function recipes(url: string, token: string, isAgent: boolean): Record<string, string> {
  const server = { url: `${url}/mcp`, headers: { Authorization: `Bearer ${token}` } };
  const variables = `export KOLLEGE_URL=${url} KOLLEGE_TOKEN=${token}`;
  const runner = (name: string, preset: string) => ({
    [t(`${name}, answering by itself`, `${name}, antwortet von selbst`)]:
      `${variables}\nkollege agent run --preset ${preset}`,
  });
  return {
    "Claude Code": `claude mcp add --transport http kollege ${server.url} --header "Authorization: Bearer ${token}"`,
    Codex: `export KOLLEGE_TOKEN=${token}\ncodex mcp add kollege --url ${server.url} --bearer-token-env-var KOLLEGE_TOKEN`,
    ...(isAgent && { ...runner("Claude Code", "claude"), ...runner("Codex", "codex") }),
    "Cursor (mcp.json)": JSON.stringify({ mcpServers: { kollege: server } }),
    "VS Code (mcp.json)": JSON.stringify({ servers: { kollege: { type: "http", ...server } } }),
    "kollege call, kollege agent run": variables,
    Token: token,
  };
}

/** Shows a new token this once, ready to paste, and then when it is first used. */
export function Connect({ user, made }: { user: UserRef; made: Output<"token_create"> }) {
  const lines = recipes(session.value.base_url, made.token, user.is_agent);
  const [client, setClient] = useState("Claude Code");
  const [connected, setConnected] = useState(false);
  useEffect(() => {
    if (connected) return;
    const look = async () => {
      const held = await callAsUser("token_list", {}).catch(() => undefined); // It looks again in a moment.
      if (held?.tokens.some((token) => token.id === made.id && token.last_used_at)) setConnected(true);
    };
    const timer = setInterval(look, LOOK_EVERY);
    return () => clearInterval(timer);
  }, [connected]);
  return (
    <Dialog wide title={t(`Connect @${user.handle}`, `@${user.handle} verbinden`)}>
      <div class="stack">
        <Select
          name="client"
          label="Client"
          options={Object.keys(lines).map((name) => [name, name])}
          onChange={setClient}
        />
        <Copyable label={t("Line to paste", "Zeile zum Einfügen")} text={lines[client] ?? ""} />
        <p class="hint">
          {t(
            "The token is shown only now. Treat it like a password.",
            "Das Token wird nur jetzt gezeigt. Behandle es wie ein Passwort.",
          )}{" "}
          <a href="/docs/agents/getting-started" target="_blank" rel="noopener">
            {t("More on connecting", "Mehr zum Verbinden")}
          </a>
        </p>
        <p class={connected ? "note success" : "note"} role="status">
          <Icon of={connected ? CircleCheck : Hourglass} />
          {connected
            ? t(`@${user.handle} has connected.`, `@${user.handle} hat sich verbunden.`)
            : t("Waiting for the first connection …", "Wartet auf die erste Verbindung …")}
        </p>
        <div class="form-actions">
          <Button look="primary" onClick={closeDialog}>
            {t("Done", "Fertig")}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
