import * as Radix from "@radix-ui/react-dialog";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { create } from "zustand";
import { IconButton } from "./IconButton";
import { t } from "./i18n";

const useOpenDialog = create<{ dialog: ReactNode }>(() => ({ dialog: null }));

/** Shows an element that renders a {@link Dialog}, in place of any other. */
export function openDialog(dialog: ReactNode): void {
  useOpenDialog.setState({ dialog });
}

export function closeDialog(): void {
  openDialog(null);
}

export function CurrentDialog() {
  return useOpenDialog().dialog;
}

/** The second click of a double click that opened a dialog lands beside it, and must not close it. */
const doubleClickMs = 500;

export function Dialog({ title, wide, children }: { title: string; wide?: boolean; children: ReactNode }) {
  const [opener] = useState(focusedControl);
  const [openedAt] = useState(Date.now);
  return (
    <Radix.Root open onOpenChange={closeDialog}>
      <Radix.Portal>
        <Radix.Overlay className="scrim" />
        <Radix.Content
          className={wide ? "floating dialog wide" : "floating dialog"}
          aria-describedby={undefined}
          onPointerDownOutside={(event) => Date.now() - openedAt < doubleClickMs && event.preventDefault()}
          onCloseAutoFocus={() => document.activeElement === document.body && opener?.focus()}
        >
          <Radix.Title>{title}</Radix.Title>
          {children}
          <IconButton icon={X} label={t.common.close} className="dialog-close" onClick={closeDialog} />
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

// A menu is gone by the time the dialog closes, so focus returns to the button that opened it.
function focusedControl(): HTMLElement | null {
  const focused = document.activeElement as HTMLElement | null;
  const menuButton = focused?.closest("[role=menu]")?.getAttribute("aria-labelledby");
  return menuButton ? document.getElementById(menuButton) : focused;
}
