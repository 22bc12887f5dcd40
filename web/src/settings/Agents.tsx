import { ArrowLeft, Bot, ChevronRight, Plus } from "lucide";
import { accountId, call, callAsUser, everyPage } from "../api/client";
import type { Member } from "../api/types";
import { Controls } from "../approvals/Controls";
import { t } from "../lib/i18n";
import { useLoad } from "../lib/load";
import { href, navigate, route } from "../lib/router";
import { memberOf, noteMembers } from "../state/members";
import { hasRole, me } from "../state/session";
import { Button } from "../ui/Button";
import { closeDialog, confirm, Dialog, openDialog } from "../ui/Dialog";
import { Checkbox, Field, Form, type Values } from "../ui/Form";
import { Icon } from "../ui/Icon";
import { MemberPicker } from "../ui/MemberPicker";
import { Empty, Loaded } from "../ui/Page";
import { Person } from "../ui/Person";
import { toast } from "../ui/Toasts";
import { Connect } from "./Connect";
import { PictureChoice } from "./PictureChoice";
import { Section, saved } from "./Section";
import { TokensOf } from "./Tokens";

export function Agents() {
  const listing = useLoad(
    () =>
      everyPage(
        (paging) => call("account_list_agents", paging),
        (page) => noteMembers(page.members),
      ),
    [route.value[2]],
    ["account."],
  );
  const chosen = listing.data?.find(({ id }) => id === route.value[2]);
  if (chosen) return <Agent key={chosen.id} agent={memberOf(chosen) ?? chosen} />;
  const add = hasRole("admin") && (
    <Button look="primary" icon={Plus} onClick={() => openDialog(<AddAgent />)}>
      {t("Add an agent", "Agent hinzufügen")}
    </Button>
  );
  const lead = t(
    "An agent is a colleague with its own name. Its owner makes its tokens, and so can read what it reads.",
    "Ein Agent arbeitet unter eigenem Namen mit. Wem er gehört, der erstellt seine Tokens und kann lesen, was er liest.",
  );
  return (
    <Section title={t("Agents", "Agenten")} lead={lead} action={add}>
      <Loaded from={listing}>
        {(agents) =>
          agents.length ? (
            <ul class="rows">
              {agents.map((agent) => (
                <li key={agent.id}>
                  <a class="row-link row grow" href={href("settings", "agents", agent.id)}>
                    <Person user={agent} detailed />
                    <Icon of={ChevronRight} />
                  </a>
                </li>
              ))}
            </ul>
          ) : (
            <Empty icon={Bot} title={t("No agent yet", "Noch kein Agent")}>
              <p>
                {t(
                  "An admin adds one. Any MCP client can then work as it.",
                  "Ein Admin fügt einen hinzu. Dann kann jeder MCP-Client als er arbeiten.",
                )}
              </p>
            </Empty>
          )
        }
      </Loaded>
    </Section>
  );
}

function AddAgent() {
  const add = async (values: Values) => {
    const { user } = await call("account_add_agent", {
      handle: values.text("handle"),
      name: values.text("name"),
      owner: values.text("owner"),
    });
    closeDialog();
    if (user.owner === me.value.handle) {
      const made = await callAsUser("token_create", {
        user_id: user.id,
        name: t("First client", "Erster Client"),
        only_account_id: accountId,
      });
      openDialog(<Connect user={user} made={made} />);
    } else toast(t(`@${user.owner} can now make its token.`, `@${user.owner} kann jetzt sein Token erstellen.`));
    navigate(href("settings", "agents", user.id));
  };
  return (
    <Dialog title={t("Add an agent", "Agent hinzufügen")}>
      <Form submit={t("Add agent", "Hinzufügen")} onSubmit={add} onCancel={closeDialog}>
        <Field name="name" label="Name" required autocomplete="off" />
        <Field
          name="handle"
          label="Handle"
          hint={t("Colleagues wake it by mentioning this.", "Eine Erwähnung damit weckt ihn.")}
          required
          autocomplete="off"
          autocapitalize="off"
        />
        <Field
          name="owner"
          label={t("Owner", "Zuständige Person")}
          hint={t("The handle of the person who answers for it.", "Das Handle der Person, die für ihn einsteht.")}
          defaultValue={me.value.handle}
          required
          autocapitalize="off"
        />
      </Form>
    </Dialog>
  );
}

function Agent({ agent }: { agent: Member }) {
  return (
    <>
      <div class="stack">
        <a class="row small" href={href("settings", "agents")}>
          <Icon of={ArrowLeft} size={14} />
          {t("All agents", "Alle Agenten")}
        </a>
        <div class="card">
          <Person user={agent} detailed />
        </div>
      </div>
      {(agent.owner === me.value.handle || hasRole("admin")) && <Controls agent={agent} />}
      {agent.owner === me.value.handle ? (
        <OwnAgent agent={agent} />
      ) : (
        <p class="note">
          {t(
            `Only @${agent.owner} can rename it and make its tokens.`,
            `Nur @${agent.owner} kann ihn umbenennen und seine Tokens erstellen.`,
          )}
        </p>
      )}
    </>
  );
}

function OwnAgent({ agent }: { agent: Member }) {
  const user_id = agent.id;
  const save = (values: Values) =>
    call("account_update_agent", {
      user_id,
      name: values.text("name"),
      guests_can_wake: values.checked("guests_can_wake"),
    }).then(saved);
  const resume = () =>
    call("account_resume_agent", { user_id }).then(() => toast(t("It can go on.", "Er kann weitermachen.")));
  const handOver = (owner: Member) => {
    closeDialog();
    confirm(
      t(`Hand @${agent.handle} over to @${owner.handle}?`, `@${agent.handle} an @${owner.handle} übergeben?`),
      t(
        "All its tokens are revoked. The new owner can read all that it reads, your DMs with it too.",
        "Alle seine Tokens werden widerrufen. Wer ihn übernimmt, kann alles lesen, was er liest, auch deine Direktnachrichten mit ihm.",
      ),
      t("Hand over", "Übergeben"),
      () => call("account_update_agent", { user_id, owner: owner.id }),
    );
  };
  const pickOwner = () =>
    openDialog(
      <Dialog title={t("Hand over to", "Übergeben an")}>
        <MemberPicker
          label={t("Name or handle", "Name oder Handle")}
          offers={(one) => !one.is_agent && !one.guest && one.id !== me.value.id}
          onPick={handOver}
        />
      </Dialog>,
    );
  return (
    <>
      <Section title={t("Profile", "Profil")}>
        <PictureChoice
          member={agent}
          save={(picture_file_id) => call("account_update_agent", { user_id, picture_file_id })}
        />
        <Form submit={t("Save", "Speichern")} onSubmit={save}>
          <Field name="name" label="Name" defaultValue={agent.name} required />
          <Checkbox
            name="guests_can_wake"
            defaultChecked={agent.guests_can_wake}
            label={t("Guests can wake it", "Gäste können ihn wecken")}
            hint={t(
              "Their mentions and replies then reach its inbox.",
              "Ihre Erwähnungen und Antworten landen dann in seinem Eingang.",
            )}
          />
        </Form>
      </Section>
      <TokensOf
        user={agent}
        lead={t(
          "An agent's own token sees all that the agent sees.",
          "Das eigene Token eines Agenten sieht alles, was der Agent sieht.",
        )}
      />
      <Section
        title={t("After a stop", "Nach einem Stopp")}
        lead={t(
          "Lift the loop breaker, and retry what its runner gave up on.",
          "Hebt die Schleifenbremse auf und wiederholt, was sein Runner aufgegeben hat.",
        )}
        action={<Button onClick={resume}>{t("Resume", "Fortsetzen")}</Button>}
      />
      <Section
        title={t("Owner", "Zuständigkeit")}
        lead={t("Give it to another person.", "Gib ihn einer anderen Person.")}
        action={<Button onClick={pickOwner}>{t("Hand over …", "Übergeben …")}</Button>}
      />
    </>
  );
}
