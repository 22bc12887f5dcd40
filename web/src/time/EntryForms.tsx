import { Plus, X } from "lucide";
import { useEffect, useRef, useState } from "preact/hooks";
import { ApiError, call, newKey } from "../api/client";
import type { Output, UserRef } from "../api/types";
import { t } from "../lib/i18n";
import { me } from "../state/session";
import { Button, IconButton } from "../ui/Button";
import { closeDialog, Dialog } from "../ui/Dialog";
import { Field, Form, Select, Values } from "../ui/Form";
import { toast } from "../ui/Toasts";
import { type Entry, timeSpan, wallClock } from "./format";
import { LabelFields, labelChanges } from "./LabelFields";
import { from, preview, type TypedTimes, zoneHint } from "./typedTimes";

/** Whose timesheet is open. An employer changes others' directly, and asks for changes to their own. */
export interface Owner {
  user: UserRef;
  time_zone: string;
}

export const isOwn = (user: UserRef) => user.id === me.value.id;

export function submitted({ waits_for = [] }: Output<"time_request_absence">): void {
  const names = waits_for.map((handle) => `@${handle}`).join(", ");
  toast(
    names
      ? t(`Sent to ${names}.`, `An ${names} gesendet.`)
      : t(
          "Saved. It waits until an admin names an employer.",
          "Gespeichert. Der Antrag wartet, bis ein Admin einen Arbeitgeber benennt.",
        ),
  );
}

/** Where the clocks go back, the server names both meanings of a typed time, and the form asks which. */
function useRepeatedHour() {
  const [asked, setAsked] = useState<string[][]>([]);
  const typedOf = (meanings: string[]) => meanings[0]?.slice(0, 16) ?? "";
  const fields = asked.map((meanings) => (
    <Select
      key={typedOf(meanings)}
      name={typedOf(meanings)}
      label={t(`Which ${typedOf(meanings).slice(11)}?`, `Welches ${typedOf(meanings).slice(11)}?`)}
      options={meanings.map((time, index) => [
        time,
        index
          ? t("After the clocks went back", "Nach der Zeitumstellung")
          : t("Before the clocks went back", "Vor der Zeitumstellung"),
      ])}
    />
  ));
  const ask = (error: unknown) => {
    if (error instanceof ApiError && error.candidates) setAsked([...asked, error.candidates]);
    throw error;
  };
  return { fields, ask };
}

export function EntryDialog({ owner, entry, date }: { owner: Owner; entry?: Entry; date?: string }) {
  const { user, time_zone } = owner;
  const local = (time?: string) => (time ? wallClock(time, time_zone) : "");
  // Without an end, only the start of a running entry moves.
  const running = !!entry && !entry.clock_out && !entry.needs_correction;
  const [ends, setEnds] = useState(!running);
  const [breaks, setBreaks] = useState<{ key: string; start?: string; end?: string }[]>(
    entry?.breaks?.map((pause) => ({ key: newKey(), ...pause })) ?? [],
  );
  const repeated = useRepeatedHour();
  const timesOf = (values: Values): TypedTimes => {
    const start = `${values.text("date")}T${values.text("clock_in")}`;
    // A time that was left alone goes back as it came, with its offset.
    const time = (name: string, old?: string) => {
      const typed = from(start, values.text(name));
      return old && typed === local(old) ? old : (values.optional(typed) ?? typed);
    };
    const whole = breaks.filter(({ key }) => values.text(`start ${key}`) && values.text(`end ${key}`));
    return {
      clock_in: time("clock_in", entry?.clock_in),
      ...(values.text("clock_out") && {
        clock_out: time("clock_out", entry?.clock_out),
        breaks: whole.map(({ key, start, end }) => ({
          start: time(`start ${key}`, start),
          end: time(`end ${key}`, end),
        })),
      }),
    };
  };
  const fields = useRef<HTMLDivElement>(null);
  const [shown, setShown] = useState<ReturnType<typeof preview>>();
  const showPreview = () => {
    const values = new Values(new FormData(fields.current?.closest("form") ?? undefined));
    // While a year is being typed, it passes through ones that no entry can have.
    const begun = /^(19[789]|2[01]\d)\d-/.test(values.text("date")) && values.text("clock_in");
    setShown(begun ? preview(timesOf(values), time_zone) : undefined);
  };
  useEffect(showPreview, [breaks, repeated.fields.length]);
  const save = async (values: Values) => {
    const change = {
      entry_id: entry?.id,
      ...timesOf(values),
      time_zone,
      reason: values.text("reason"),
      ...labelChanges(values, entry),
    };
    if (isOwn(user)) submitted(await call("time_request_correction", change).catch(repeated.ask));
    else await call("time_set_entry", { user_id: user.id, ...change }).catch(repeated.ask);
    closeDialog();
  };
  return (
    <Dialog title={entry ? t("Correct entry", "Eintrag korrigieren") : t("Add time", "Zeit nachtragen")}>
      <Form
        submit={isOwn(user) ? t("Request", "Beantragen") : t("Save", "Speichern")}
        onSubmit={save}
        onCancel={closeDialog}
      >
        <div ref={fields} class="stack" onInput={showPreview}>
          <p class="hint">{zoneHint(time_zone)}</p>
          <div class="time-fields time-times">
            <Field
              name="date"
              type="date"
              required
              label={t("Date", "Datum")}
              defaultValue={local(entry?.clock_in).slice(0, 10) || date}
            />
            <Field
              name="clock_in"
              type="time"
              required
              label={t("Start", "Beginn")}
              defaultValue={local(entry?.clock_in).slice(11)}
            />
            <Field
              name="clock_out"
              type="time"
              required={!running}
              label={t("End", "Ende")}
              hint={running ? t("Empty if it runs on.", "Leer, wenn er weiterläuft.") : undefined}
              onInput={(event) => setEnds(!running || !!event.currentTarget.value)}
              defaultValue={local(entry?.clock_out).slice(11)}
            />
          </div>
          <p class={shown ? `note time-preview ${shown.unusual ? "warning" : ""}` : "unseen"} role="status">
            {shown?.text}
          </p>
          {(ends ? breaks : []).map(({ key, start, end }) => (
            <div key={key} class="time-break">
              <Field
                name={`start ${key}`}
                type="time"
                required
                label={t("Break from", "Pause von")}
                defaultValue={local(start).slice(11)}
              />
              <Field
                name={`end ${key}`}
                type="time"
                required
                label={t("Break until", "Pause bis")}
                defaultValue={local(end).slice(11)}
              />
              <IconButton
                icon={X}
                label={t("Remove break", "Pause entfernen")}
                onClick={() => setBreaks(breaks.filter((other) => other.key !== key))}
              />
            </div>
          ))}
          {ends && (
            <div>
              <Button icon={Plus} onClick={() => setBreaks([...breaks, { key: newKey() }])}>
                {t("Add break", "Pause hinzufügen")}
              </Button>
            </div>
          )}
          {repeated.fields}
        </div>
        <LabelFields label={entry} />
        <Field name="reason" required label={t("Reason", "Grund")} autoComplete="off" />
      </Form>
    </Dialog>
  );
}

export function DeleteDialog({ entry }: { entry: Entry }) {
  const remove = async (values: Values) => {
    const input = { entry_id: entry.id, reason: values.text("reason") };
    if (isOwn(entry.user)) submitted(await call("time_request_correction", { ...input, delete: true }));
    else await call("time_delete_entry", input);
    closeDialog();
  };
  return (
    <Dialog title={t("Delete entry", "Eintrag löschen")}>
      <Form
        danger
        submit={isOwn(entry.user) ? t("Request", "Beantragen") : t("Delete", "Löschen")}
        onSubmit={remove}
        onCancel={closeDialog}
      >
        <Field
          name="reason"
          required
          label={t("Reason", "Grund")}
          hint={t("Its values stay in the history.", "Seine Werte bleiben im Verlauf.")}
        />
      </Form>
    </Dialog>
  );
}

export function LabelDialog({ entry, time_zone, split }: { entry: Entry; time_zone: string; split?: boolean }) {
  const repeated = useRepeatedHour();
  const save = async (values: Values) => {
    const typed = from(wallClock(entry.clock_in, time_zone), values.text("split_at"));
    const split_at = split ? (values.optional(typed) ?? typed) : undefined;
    await call("time_label_entry", { entry_id: entry.id, split_at, time_zone, ...labelChanges(values, entry) }).catch(
      repeated.ask,
    );
    closeDialog();
  };
  const span = timeSpan(entry, time_zone);
  return (
    <Dialog title={split ? t("Split entry", "Eintrag teilen") : t("Relabel entry", "Eintrag zuordnen")}>
      <Form submit={split ? t("Split", "Teilen") : t("Save", "Speichern")} onSubmit={save} onCancel={closeDialog}>
        {split && (
          <Field
            name="split_at"
            type="time"
            required
            label={t("Split at", "Teilen um")}
            hint={t(
              `Within ${span} (${time_zone}). The fields below are for the later part.`,
              `Innerhalb von ${span} (${time_zone}). Die Felder unten gelten für den späteren Teil.`,
            )}
          />
        )}
        {repeated.fields}
        <LabelFields label={entry} />
      </Form>
    </Dialog>
  );
}
