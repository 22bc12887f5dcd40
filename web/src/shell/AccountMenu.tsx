import { Plus } from "lucide";
import { accountId, call, callAsUser } from "../api/client";
import type { Account } from "../api/types";
import { useNewForm } from "../forms/draft";
import { Form } from "../forms/Form";
import { Checkbox, Field } from "../forms/fields";
import { t } from "../lib/i18n";
import { useLoad } from "../lib/load";
import { session } from "../state/session";
import { closeDialog, Dialog, openDialog } from "../ui/Dialog";
import { Menu, MenuItem } from "../ui/Menu";
import { capped } from "../ui/NavItem";

export function AccountMenu() {
  const { accounts, can_create_accounts } = session.value;
  const create = () =>
    openDialog(
      <Dialog title={t("New account", "Neues Konto")}>
        <NewAccount onCancel={closeDialog} />
      </Dialog>,
    );
  return (
    <Menu>
      {accounts.map((account) => (
        <AccountItem key={account.id} account={account} />
      ))}
      {can_create_accounts && (
        <>
          <hr />
          <MenuItem icon={Plus} onClick={create}>
            {t("New account", "Neues Konto")}
          </MenuItem>
        </>
      )}
    </Menu>
  );
}

function AccountItem({ account }: { account: Account }) {
  const { data: inbox } = useLoad(
    () => call("inbox_list", { account_id: account.id, limit: 1 }),
    [account.id],
    ["inbox."],
  );
  return (
    <MenuItem checked={account.id === accountId} onClick={() => location.assign(`/a/${account.id}`)}>
      <bdi class="clip">{account.name}</bdi>
      {account.personal && <span class="tag">{t("Personal", "Persönlich")}</span>}
      {account.guest && <span class="tag warning">{t("Guest", "Gast")}</span>}
      {!!inbox?.count && <span class="badge">{capped(inbox.count)}</span>}
    </MenuItem>
  );
}

export function NewAccount({ onCancel }: { onCancel?: () => void }) {
  const form = useNewForm("new account", "", { name: "", personal: false });
  const create = form.sends(async (values) => {
    const made = await callAsUser("account_create", values);
    location.assign(`/a/${made.account_id}`);
  });
  return (
    <Form of={form} submit={t("Create account", "Konto anlegen")} onSubmit={create} onCancel={onCancel}>
      <Field of={form.field("name")} label={t("Name of the account", "Name des Kontos")} required />
      {!session.value.accounts.some((account) => account.personal) && (
        <Checkbox
          of={form.field("personal")}
          label={t("Personal account", "Persönliches Konto")}
          hint={t("For you and your agents alone.", "Nur für dich und deine Agenten.")}
        />
      )}
    </Form>
  );
}
