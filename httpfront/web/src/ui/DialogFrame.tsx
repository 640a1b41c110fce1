import * as Radix from "@radix-ui/react-dialog";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { isTouchScreen } from "./device";
import { IconButton } from "./IconButton";
import { t } from "./i18n";

export interface DialogProps {
  title: string;
  wide?: boolean;
  children: ReactNode;
}

/** The second click of a double click that opened a dialog lands beside it, and must not close it. */
const doubleClickMs = 500;

export function DialogFrame({ title, wide, children, onClose }: DialogProps & { onClose(): void }) {
  const [opener] = useState(focusedControl);
  const [openedAt] = useState(Date.now);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="scrim" />
        <Radix.Content
          className={wide ? "floating dialog wide" : "floating dialog"}
          aria-describedby={undefined}
          onPointerDownOutside={(event) => Date.now() - openedAt < doubleClickMs && event.preventDefault()}
          onOpenAutoFocus={wide && isTouchScreen ? focusDialogItself : undefined}
          onCloseAutoFocus={() => document.activeElement === document.body && opener?.focus()}
        >
          <Radix.Title>{title}</Radix.Title>
          {children}
          <IconButton icon={X} label={t.common.close} className="dialog-close" onClick={onClose} />
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** A large dialog is read first. The focus in one of its fields would cover half of it with an on-screen keyboard. */
function focusDialogItself(event: Event): void {
  event.preventDefault();
  (event.target as HTMLElement).focus();
}

// A menu is gone by the time the dialog closes, so focus returns to the button that opened it.
function focusedControl(): HTMLElement | null {
  const focused = document.activeElement as HTMLElement | null;
  const menuButton = focused?.closest("[role=menu]")?.getAttribute("aria-labelledby");
  return menuButton ? document.getElementById(menuButton) : focused;
}
