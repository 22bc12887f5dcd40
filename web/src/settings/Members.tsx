import { Ellipsis, MessageSquare, Shield, UserCheck, UserX } from "lucide";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Member, Role } from "../api/types";
import { canDm, openDm } from "../chat/NewDm";
import { count, t } from "../lib/i18n";
import { useLoad, usePages } from "../lib/load";
import { noteMembers } from "../state/members";
import { account, hasModule, hasRole } from "../state/session";
import { IconButton } from "../ui/Button";
import { closeDialog, Dialog, openDialog } from "../ui/Dialog";
import { Form, type Values } from "../ui/Form";
import { MemberField } from "../ui/MemberField";
import { Menu, MenuItem, openPopover } from "../ui/Menu";
import { Loaded, More } from "../ui/Page";
import { Person } from "../ui/Person";
import { Invitations } from "./Invitations";
import { roleNames } from "./names";
import { Section } from "./Section";
import { StandingFields } from "./StandingFields";

export function Members() {
  const [query, setQuery] = useState("");
  const pages = usePages(
    async (cursor) => {
      const page = await call("account_list_members", { query, cursor });
      noteMembers(page.members);
      return page;
    },
    [query],
    ["member."],
  );
  const members = pages.data?.flatMap((page) => page.members) ?? [];
  const label = t("Filter by name or handle", "Nach Name oder Handle filtern");
  return (
    <>
      {hasRole("admin") && !account.value.personal && <Invitations />}
      <Section title={t("Members", "Mitglieder")}>
        <input
          class="input"
          type="search"
          aria-label={label}
          placeholder={label}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        <Loaded from={pages}>
          {() =>
            members.length ? (
              <ul class="rows">
                {members.map((member) => (
                  <Row key={member.id} member={member} />
                ))}
              </ul>
            ) : (
              <p class="note">{t("Nobody matches.", "Niemand gefunden.")}</p>
            )
          }
        </Loaded>
        <More load={pages.more} />
      </Section>
    </>
  );
}

function Row({ member }: { member: Member }) {
  return (
    <li>
      <Person user={member} detailed />
      <span class="roles">
        {member.roles.map((role) => (
          <span key={role} class="tag accent">
            {roleNames()[role]}
          </span>
        ))}
      </span>
      {hasModule("chat") && canDm(member) && (
        <IconButton
          class={hasRole("admin") ? "wide-only" : ""}
          icon={MessageSquare}
          label={t(`Write to @${member.handle}`, `An @${member.handle} schreiben`)}
          onClick={() => openDm([member])}
        />
      )}
      {hasRole("admin") && (
        <IconButton
          icon={Ellipsis}
          label={t(`Manage @${member.handle}`, `@${member.handle} verwalten`)}
          aria-haspopup="menu"
          onClick={(event) => openPopover(event, <MemberMenu member={member} />)}
        />
      )}
    </li>
  );
}

function MemberMenu({ member }: { member: Member }) {
  return (
    <Menu>
      <MenuItem icon={Shield} onClick={() => openDialog(<ChangeStanding member={member} />)}>
        {t("Roles and access", "Rollen und Zugang")}
      </MenuItem>
      {member.active ? (
        <MenuItem danger icon={UserX} onClick={() => openDialog(<Deactivate member={member} />)}>
          {t("Deactivate", "Deaktivieren")}
        </MenuItem>
      ) : (
        <MenuItem icon={UserCheck} onClick={() => call("account_update_member", { user_id: member.id, active: true })}>
          {t("Reactivate", "Wieder aktivieren")}
        </MenuItem>
      )}
    </Menu>
  );
}

function ChangeStanding({ member }: { member: Member }) {
  const save = (values: Values) =>
    call("account_update_member", {
      user_id: member.id,
      guest: values.checked("guest"),
      roles: values.all<Role>("roles"),
    }).then(closeDialog);
  return (
    <Dialog title={t(`Roles and access of @${member.handle}`, `Rollen und Zugang von @${member.handle}`)}>
      <Form submit={t("Save", "Speichern")} onSubmit={save} onCancel={closeDialog}>
        <StandingFields guest={member.guest} roles={[...member.roles, ...(member.dormant_roles ?? [])]} />
        {member.is_agent && (
          <p class="hint">
            {t(
              "An agent holds a role only while its owner does.",
              "Ein Agent hat eine Rolle nur, solange die Person sie hat, der er gehört.",
            )}
          </p>
        )}
      </Form>
    </Dialog>
  );
}

function Deactivate({ member }: { member: Member }) {
  const preview = useLoad(() => call("account_preview_deactivation", { user_id: member.id }), [member.id], ["task."]);
  const deactivate = (values: Values) =>
    call("account_update_member", {
      user_id: member.id,
      active: false,
      reassign_to: values.optional("reassign_to"),
    }).then(closeDialog);
  return (
    <Dialog title={t(`Deactivate @${member.handle}?`, `@${member.handle} deaktivieren?`)}>
      <Loaded from={preview}>
        {({ affected: { agents, open_invitations, open_tasks } }) => (
          <Form danger submit={t("Deactivate", "Deaktivieren")} onSubmit={deactivate} onCancel={closeDialog}>
            <p>
              {t(
                "They are shut out at once. Nothing is deleted, and you can undo it.",
                "Der Zugang endet sofort. Nichts wird gelöscht, und du kannst es rückgängig machen.",
              )}
            </p>
            {agents.length > 0 && (
              <>
                <p>{t("These agents of theirs stop working:", "Diese Agenten hören damit auf zu arbeiten:")}</p>
                <ul class="rows">
                  {agents.map((agent) => (
                    <li key={agent.id}>
                      <Person user={agent} />
                    </li>
                  ))}
                </ul>
              </>
            )}
            {!!open_tasks && (
              <MemberField
                name="reassign_to"
                label={t(
                  `Who takes over the open tasks (${open_tasks})?`,
                  `Wer übernimmt die offenen Aufgaben (${open_tasks})?`,
                )}
                hint={t(
                  "Tasks that nobody takes over, or that they cannot see, are unassigned.",
                  "Was niemand übernimmt oder die Person nicht sehen kann, ist danach ohne Zuständige.",
                )}
                offers={(other) => !other.guest && other.id !== member.id && other.owner !== member.handle}
              />
            )}
            {!!open_invitations && (
              <p class="note warning">
                {count(
                  open_invitations,
                  ["open invitation lapses.", "open invitations lapse."],
                  ["offene Einladung verfällt.", "offene Einladungen verfallen."],
                )}
              </p>
            )}
          </Form>
        )}
      </Loaded>
    </Dialog>
  );
}
