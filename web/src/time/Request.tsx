import "./time.css";
import { Check } from "lucide";
import { call } from "../api/client";
import { t } from "../lib/i18n";
import { hasRole, me } from "../state/session";
import { Button } from "../ui/Button";
import { closeDialog, Dialog, openDialog } from "../ui/Dialog";
import { Field, Form } from "../ui/Form";
import {
  type Content,
  dateSpan,
  days,
  formatDate,
  hours,
  labelText,
  type TimeRequest,
  term,
  timeSpan,
  wallClock,
} from "./format";
import { refreshStatus, today } from "./status";

export function contentText(content: Content, zone: string): string {
  const date = formatDate(wallClock(content.clock_in, zone).slice(0, 10));
  const breaks = content.breaks?.map(
    ({ start, end }) => `${t("break", "Pause")} ${timeSpan({ clock_in: start, clock_out: end }, zone)}`,
  );
  const worked = content.clock_out && `${hours(content.worked_minutes)} ${t("h", "Std.")}`;
  return [`${date}, ${timeSpan(content, zone)}`, ...(breaks ?? []), worked, labelText(content)]
    .filter(Boolean)
    .join(" · ");
}

export function absenceText(absence: Pick<TimeRequest, "type" | "start_date" | "end_date" | "half_day">): string {
  return `${term(absence.type)}, ${dateSpan(absence.start_date, absence.end_date)}${absence.half_day ? t(", half days", ", halbtags") : ""}`;
}

export function Difference({ before, after }: { before?: string; after?: string }) {
  return (
    <>
      {before && <del class="muted">{before}</del>}
      {after && <span>{after}</span>}
    </>
  );
}

/** What is asked for, and what the user can do about it. Also in the inbox. */
export function Request({ request }: { request: TimeRequest }) {
  const { id: request_id, type, status, before, after, vacation, time_zone: zone = "UTC" } = request;
  const decide = (approve: boolean, note?: string) =>
    call("time_decide_request", { request_id, approve, note }).then(refreshStatus);
  const own = request.user.id === me.value.id;
  const canCancel =
    status === "pending"
      ? own
      : status === "approved" && type !== "correction" && (hasRole("employer") || request.start_date > today());
  const cancel = status === "pending" ? t("Withdraw", "Zurückziehen") : t("Cancel absence", "Stornieren");
  const kind = before ? t("Correction", "Korrektur") : t("Added time", "Nachtrag");
  const facts = [
    request.days && days(request.days),
    vacation && t(`${days(vacation.left_days)} left before this`, `Resturlaub davor: ${days(vacation.left_days)}`),
  ];
  return (
    <div class="time-request">
      {type === "correction" ? (
        <Difference
          before={before && contentText(before, zone)}
          after={after ? `${kind}: ${contentText(after, zone)}` : t("Delete this entry", "Diesen Eintrag löschen")}
        />
      ) : (
        <span>{[absenceText(request), ...facts].filter(Boolean).join(" · ")}</span>
      )}
      {request.reason && <q class="muted">{request.reason}</q>}
      {request.decided_by && (
        <span class="hint">
          {term(status)} {t("by", "von")} @{request.decided_by}
          {request.decision_note && `: ${request.decision_note}`}
        </span>
      )}
      {(request.can_decide || canCancel) && (
        <div class="row wrap">
          {request.can_decide && (
            <>
              <Button look="primary" icon={Check} onClick={() => decide(true)}>
                {t("Approve", "Genehmigen")}
              </Button>
              <Button onClick={() => withNote(t("Reject", "Ablehnen"), (note) => decide(false, note))}>
                {t("Reject", "Ablehnen")}
              </Button>
            </>
          )}
          {canCancel && (
            <Button onClick={() => withNote(cancel, (note) => call("time_cancel_request", { request_id, note }))}>
              {cancel}
            </Button>
          )}
        </div>
      )}
    </div>
  );
}

export function withNote(action: string, work: (note?: string) => Promise<unknown>, explanation?: string): void {
  openDialog(
    <Dialog title={action}>
      <Form
        submit={action}
        onCancel={closeDialog}
        onSubmit={(values) => work(values.optional("note")).then(closeDialog)}
      >
        {explanation && <p>{explanation}</p>}
        <Field name="note" label={t("Reason (optional)", "Grund (optional)")} autoComplete="off" />
      </Form>
    </Dialog>,
  );
}
