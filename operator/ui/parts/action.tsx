import { useMutation } from '@tanstack/preact-query';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Notice } from './states.tsx';

export type Fields = Record<string, string | undefined>;

interface Props<T> {
  /** On the button that opens the dialog. */
  label: string;
  isPrimary?: boolean;
  title: string;
  /** On the button that does it, and on the same while it takes. */
  verbs: [before: string, during: string];
  perform: (fields: Fields) => Promise<T>;
  /** Not called if the user has gone elsewhere. */
  onDone?: (result: T) => void;
  children: ComponentChildren;
}

/** A button that asks before it acts, and stays to tell of a refusal. */
export function Action<T>(props: Props<T>): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button class={props.isPrimary ? 'primary' : ''} onClick={() => setOpen(true)}>
        {props.label}
      </button>
      {isOpen && <Dialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function Dialog<T>({
  title,
  verbs,
  perform,
  onDone,
  onClose,
  children,
}: Props<T> & { onClose: () => void }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const { mutate, isPending, error } = useMutation({ mutationFn: perform });
  useLayoutEffect(() => dialog.current?.showModal(), []);

  function confirm(event: SubmitEvent): void {
    event.preventDefault();
    const fields = Object.fromEntries(new FormData(event.target as HTMLFormElement)) as Fields;
    mutate(fields, { onSuccess: onDone ?? onClose });
  }

  return (
    <dialog ref={dialog} class="card" aria-label={title} onClose={onClose}>
      <form class="stack" onSubmit={confirm}>
        <h2>{title}</h2>
        {children}
        {error && <Notice>{error.message}</Notice>}
        <div class="row end">
          <button type="button" onClick={() => dialog.current?.close()}>
            Close
          </button>
          <button class="primary" disabled={isPending}>
            {verbs[isPending ? 1 : 0]}
          </button>
        </div>
      </form>
    </dialog>
  );
}
