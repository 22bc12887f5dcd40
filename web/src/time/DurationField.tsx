import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../lib/i18n";
import { Button } from "../ui/Button";
import { Field, type Values } from "../ui/Form";
import { readDuration } from "./durations";
import { hours } from "./format";

interface Props {
  name: string;
  label: string;
  hint?: string;
  /** In minutes. */
  initial?: number;
  /** Without it, the duration must fit into a day. */
  signed?: boolean;
}

/** The minutes in a `DurationField`, unless it is empty. */
export function durationIn(values: Values, name: string): number | undefined {
  return readDuration(values.text(name))[0];
}

function problemOf(meanings: number[], signed?: boolean): string {
  if (meanings.length > 1) return t("Choose which is meant.", "Wähle, was gemeint ist.");
  const [minutes] = meanings;
  if (minutes === undefined) return t("Write it as 7:30, 7.5 or 7h30.", "Schreib es als 7:30, 7,5 oder 7h30.");
  return signed || (minutes >= 0 && minutes <= 24 * 60) ? "" : t("Give 0 to 24 hours.", "Gib 0 bis 24 Stunden an.");
}

/** It shows how it reads what was typed, and holds its form back until that has one meaning. */
export function DurationField({ name, label, hint, initial, signed }: Props) {
  const [text, setText] = useState(initial === undefined ? "" : hours(initial));
  const frame = useRef<HTMLDivElement>(null);
  const meanings = readDuration(text);
  const problem = text.trim() && problemOf(meanings, signed);
  const reading = text.trim() && !problem && hours(meanings[0] ?? 0);
  const input = () => frame.current?.querySelector("input");
  useLayoutEffect(() => input()?.setCustomValidity(problem), [problem]);
  const choose = (minutes: number) => () => {
    setText(hours(minutes));
    input()?.focus();
  };
  return (
    <div ref={frame} class="time-duration">
      <Field
        name={name}
        label={label}
        hint={reading && reading !== text ? `= ${reading}` : hint}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        autoComplete="off"
      />
      {meanings.length > 1 && (
        <div class="note warning" role="status">
          <span>{t(`${label}: what does ${text} mean?`, `${label}: Was bedeutet ${text}?`)}</span>
          {meanings.map((minutes) => (
            <Button key={minutes} onClick={choose(minutes)}>
              {hours(minutes)} {t("h", "Std.")}
            </Button>
          ))}
        </div>
      )}
    </div>
  );
}
