import "./controls.css";
import { type ComponentChildren, type ComponentProps, createContext } from "preact";
import { useContext, useId, useState } from "preact/hooks";
import { type ApiError, asApiError } from "../api/client";
import { t } from "../lib/i18n";
import { Button } from "./Button";

const Failure = createContext<ApiError | undefined>(undefined);

/** A form's values by the names of its fields, which are the operation's parameters. */
export class Values {
  constructor(private readonly data: FormData) {}

  text(name: string): string {
    return String(this.data.get(name) ?? "");
  }

  optional(name: string): string | undefined {
    return this.text(name).trim() || undefined;
  }

  number(name: string): number | undefined {
    return this.optional(name) === undefined ? undefined : Number(this.text(name));
  }

  checked(name: string): boolean {
    return this.data.has(name);
  }

  all<Value extends string = string>(name: string): Value[] {
    return this.data.getAll(name) as Value[];
  }
}

interface FormProps {
  submit: string;
  danger?: boolean;
  onSubmit: (values: Values) => Promise<unknown>;
  onCancel?: () => void;
  children?: ComponentChildren;
}

/** The server validates. Its message is shown at the field that it names, or else above the buttons. */
export function Form({ submit, danger, onSubmit, onCancel, children }: FormProps) {
  const [failure, setFailure] = useState<{ error: ApiError; placed: boolean }>();
  const [busy, setBusy] = useState(false);
  const send = async (event: SubmitEvent) => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    if (busy) return;
    setBusy(true);
    setFailure(undefined);
    try {
      await onSubmit(new Values(new FormData(form)));
    } catch (thrown) {
      const error = asApiError(thrown);
      const field = form.querySelector<HTMLElement>(`.field [name="${CSS.escape(error.field ?? "")}"]`);
      setFailure({ error, placed: field !== null });
      field?.focus();
    }
    setBusy(false);
  };
  return (
    <form class="stack" onSubmit={send}>
      <Failure.Provider value={failure?.error}>{children}</Failure.Provider>
      {failure && !failure.placed && (
        <p class="note failed" role="alert">
          {failure.error.message}
        </p>
      )}
      <div class="form-actions">
        {onCancel && <Button onClick={onCancel}>{t("Cancel", "Abbrechen")}</Button>}
        <Button type="submit" look={danger ? "danger" : "primary"} aria-busy={busy}>
          {submit}
        </Button>
      </div>
    </form>
  );
}

interface Labelled {
  name: string;
  label: string;
  hint?: ComponentChildren;
}

function Frame({ name, label, hint, control }: Labelled & { control: (attributes: object) => ComponentChildren }) {
  const id = useId();
  const failure = useContext(Failure);
  const problem = failure?.field === name ? failure.about(label) : undefined;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {control({ id, name, class: "input", "aria-invalid": !!problem, "aria-describedby": `${id}-note` })}
      <p id={`${id}-note`} class={problem ? "problem" : "hint"} aria-live="polite">
        {problem ?? hint}
      </p>
    </div>
  );
}

export function Field({ name, label, hint, ...native }: Labelled & ComponentProps<"input">) {
  return <Frame {...{ name, label, hint }} control={(own) => <input {...own} {...(native as object)} />} />;
}

export function TextField({ name, label, hint, ...native }: Labelled & ComponentProps<"textarea">) {
  return <Frame {...{ name, label, hint }} control={(own) => <textarea rows={3} {...own} {...native} />} />;
}

interface SelectProps extends Labelled {
  options: [value: string, label: string][];
  initial?: string | null;
  onChange?: (value: string) => void;
}

export function Select({ options, initial, onChange, ...labelled }: SelectProps) {
  const [value, setValue] = useState(initial ?? undefined);
  const change = (chosen: string) => {
    setValue(chosen);
    onChange?.(chosen);
  };
  const control = (own: object) => (
    <select {...own} value={value ?? options[0]?.[0]} onChange={(event) => change(event.currentTarget.value)}>
      {options.map(([option, label]) => (
        <option key={option} value={option}>
          {label}
        </option>
      ))}
    </select>
  );
  return <Frame {...labelled} control={control} />;
}

export function Checkbox({ label, hint, ...native }: Labelled & ComponentProps<"input">) {
  return (
    <label class="check">
      <input type="checkbox" {...(native as object)} />
      <span>
        {label}
        {hint && <span class="hint">{hint}</span>}
      </span>
    </label>
  );
}
