import { Pencil } from "lucide";
import { call } from "../api/client";
import { t } from "../lib/i18n";
import { useLoad } from "../lib/load";
import { hasRole } from "../state/session";
import { Button } from "../ui/Button";
import { closeDialog, Dialog, openDialog } from "../ui/Dialog";
import { Checkbox, Field, Form, type Values } from "../ui/Form";
import { Loaded } from "../ui/Page";
import { type EmploymentFields, employmentText } from "./vacationWords";

export function Employment({ userId: user_id }: { userId: string }) {
  const loaded = useLoad(() => call("time_get_employment", { user_id }), [user_id], ["time."]);
  return (
    <Loaded from={loaded}>
      {({ employment }) => (
        <section class="row time-section">
          <div class="grow">
            <h2>{t("Employment", "Beschäftigung")}</h2>
            <p class="muted small">{employmentText(employment)}</p>
          </div>
          {hasRole("employer") && (
            <Button icon={Pencil} onClick={() => openDialog(<EmploymentDialog userId={user_id} known={employment} />)}>
              {t("Change", "Ändern")}
            </Button>
          )}
        </section>
      )}
    </Loaded>
  );
}

function EmploymentDialog({ userId: user_id, known }: { userId: string; known: EmploymentFields }) {
  const save = async (values: Values) => {
    await call("time_set_employment", {
      user_id,
      employed_from: values.optional("employed_from") ?? null,
      employed_until: values.optional("employed_until") ?? null,
      personnel_number: values.optional("personnel_number") ?? null,
      student: values.checked("student"),
      student_from: values.optional("student_from") ?? null,
      student_until: values.optional("student_until") ?? null,
    });
    closeDialog();
  };
  return (
    <Dialog title={t("Employment", "Beschäftigung")}>
      <Form submit={t("Save", "Speichern")} onSubmit={save} onCancel={closeDialog}>
        <p class="muted small">
          {t(
            "No time is owed outside these dates, and the vacation of the first and last year follows them.",
            "Außerhalb dieser Zeit gibt es kein Soll, und der Urlaub im ersten und letzten Jahr richtet sich nach ihr.",
          )}
        </p>
        <div class="time-fields vacation-dates">
          <Field
            name="employed_from"
            type="date"
            label={t("First day", "Eintritt")}
            defaultValue={known.employed_from}
          />
          <Field
            name="employed_until"
            type="date"
            label={t("Last day", "Austritt")}
            defaultValue={known.employed_until}
          />
        </div>
        <Field
          name="personnel_number"
          autoComplete="off"
          label={t("Personnel number", "Personalnummer")}
          defaultValue={known.personnel_number}
        />
        <Checkbox
          name="student"
          defaultChecked={known.student}
          label={t("Working student", "Werkstudium")}
          hint={t(
            "A week with more than 20 hours gives a notice. Without dates, that holds for past weeks too.",
            "Eine Woche mit über 20 Stunden löst einen Hinweis aus. Ohne Zeitraum gilt das auch rückwirkend.",
          )}
        />
        <div class="time-fields vacation-dates">
          <Field
            name="student_from"
            type="date"
            label={t("Student from", "Werkstudium ab")}
            defaultValue={known.student_from}
          />
          <Field
            name="student_until"
            type="date"
            label={t("Student until", "Werkstudium bis")}
            defaultValue={known.student_until}
          />
        </div>
      </Form>
    </Dialog>
  );
}
