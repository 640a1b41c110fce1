import type { ReactNode } from "react";
import { create } from "zustand";
import type { DialogFrame, DialogProps } from "./DialogFrame";

/** The frame's code is loaded when the first dialog is opened, and that dialog waits for it. */
const useOpenDialog = create<{ dialog: ReactNode; Frame?: typeof DialogFrame }>(() => ({ dialog: null }));

/** Shows an element that renders a {@link Dialog}, in place of any other. */
export function openDialog(dialog: ReactNode): void {
  useOpenDialog.setState({ dialog });
  if (dialog) void import("./DialogFrame").then(({ DialogFrame: Frame }) => useOpenDialog.setState({ Frame }));
}

export function closeDialog(): void {
  openDialog(null);
}

export const useHasDialog = (): boolean => useOpenDialog(({ dialog }) => dialog !== null);

export function CurrentDialog() {
  const { dialog, Frame } = useOpenDialog();
  return Frame && dialog;
}

export function Dialog(props: DialogProps) {
  const Frame = useOpenDialog(({ Frame }) => Frame);
  return Frame && <Frame {...props} onClose={closeDialog} />;
}
