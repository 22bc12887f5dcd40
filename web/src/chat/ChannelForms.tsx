import { useState } from "preact/hooks";
import { call, newKey } from "../api/client";
import type { Channel } from "../api/types";
import { t } from "../lib/i18n";
import { navigate } from "../lib/router";
import { channelHref, noteChannels } from "../state/channels";
import { hasRole } from "../state/session";
import { workspaces } from "../state/workspaces";
import { closeDialog, Dialog } from "../ui/Dialog";
import { Checkbox, Field, Form, Select, type Values } from "../ui/Form";

function ChannelFields({ channel, workspaceId }: { channel?: Channel; workspaceId?: string | null }) {
  return (
    <>
      <Field name="name" label={t("Name", "Name")} defaultValue={channel?.name} required autocomplete="off" />
      <Field name="description" label={t("Description", "Beschreibung")} defaultValue={channel?.description ?? ""} />
      {(!channel || hasRole("admin")) && (
        <Select
          name="workspace_id"
          label={t("Workspace", "Arbeitsbereich")}
          options={workspaces.value.map(({ id, name }) => [id, name])}
          initial={workspaceId}
        />
      )}
    </>
  );
}

export function NewChannel({ workspaceId }: { workspaceId?: string }) {
  const [idempotency_key] = useState(newKey);
  const create = async (values: Values) => {
    const { channel } = await call("chat_create_channel", {
      workspace_id: values.text("workspace_id"),
      name: values.text("name"),
      description: values.optional("description"),
      private: values.checked("private"),
      idempotency_key,
    });
    noteChannels([channel]);
    closeDialog();
    navigate(channelHref(channel.id));
  };
  return (
    <Dialog title={t("New channel", "Neuer Kanal")}>
      <Form submit={t("Create channel", "Kanal anlegen")} onSubmit={create} onCancel={closeDialog}>
        <ChannelFields workspaceId={workspaceId} />
        <Checkbox
          name="private"
          label={t("Private", "Privat")}
          hint={t(
            "Only its members can see it, not even admins.",
            "Nur seine Mitglieder sehen ihn, auch Admins nicht.",
          )}
        />
      </Form>
    </Dialog>
  );
}

export function EditChannel({ channel }: { channel: Channel }) {
  const save = async (values: Values) => {
    const workspace = values.optional("workspace_id");
    await call("chat_update_channel", {
      channel_id: channel.id,
      name: values.text("name"),
      description: values.text("description"),
      workspace_id: workspace === channel.workspace_id ? undefined : workspace,
    });
    closeDialog();
  };
  return (
    <Dialog title={t("Edit channel", "Kanal bearbeiten")}>
      <Form submit={t("Save", "Speichern")} onSubmit={save} onCancel={closeDialog}>
        <ChannelFields channel={channel} workspaceId={channel.workspace_id} />
      </Form>
    </Dialog>
  );
}
