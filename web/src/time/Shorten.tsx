import { call } from "../api/client";
import { t } from "../lib/i18n";
import { closeDialog, Dialog } from "../ui/Dialog";
import { Field, Form, type Values } from "../ui/Form";
import type { TimeRequest } from "./format";

export function ShortenDialog({ request: { id, start_date, end_date } }: { request: TimeRequest }) {
  const save = (values: Values) =>
    call("time_shorten_absence", {
      request_id: id,
      start_date: values.text("start_date"),
      end_date: values.text("end_date"),
      note: values.optional("note"),
    }).then(closeDialog);
  const inside = { type: "date", required: true, min: start_date, max: end_date } as const;
  return (
    <Dialog title={t("Shorten absence", "Abwesenheit verkürzen")}>
      <Form submit={t("Shorten", "Verkürzen")} onSubmit={save} onCancel={closeDialog}>
        <div class="time-fields">
          <Field name="start_date" {...inside} defaultValue={start_date} label={t("First day", "Erster Tag")} />
          <Field name="end_date" {...inside} defaultValue={end_date} label={t("Last day", "Letzter Tag")} />
        </div>
        <Field name="note" label={t("Reason (optional)", "Grund (optional)")} autoComplete="off" />
      </Form>
    </Dialog>
  );
}
