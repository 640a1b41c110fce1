import { recallHeader } from "./chosen-header";
import type { Separator } from "./csv";
import { nothing } from "./selection";
import { parseSheet, serializeSheet } from "./sheet";
import { Table } from "./table";

/** A table that is read from delimited text. */
export class DelimitedTable extends Table {
  private chosenSeparator?: Separator;

  constructor(path: string, text: string) {
    super(path, parseSheet(text, path));
  }

  reload(text: string): void {
    this.load(parseSheet(text, this.name, this.chosenSeparator));
  }

  /** Reads the same bytes again, for a file whose separator was guessed wrongly. Says whether they could be read so. */
  readWith(separator: Separator): boolean {
    return this.reporting(() => {
      const sheet = recallHeader(this.name, parseSheet(serializeSheet(this.get().sheet), this.name, separator));
      this.chosenSeparator = separator;
      this.set({ sheet, selection: nothing, picked: undefined });
      this.arrange({ filter: "" });
    });
  }

  /** Shows the user why `action` failed. Returns true if it did not. */
  protected reporting(action: () => void): boolean {
    try {
      action();
      return true;
    } catch (error) {
      this.set({ problem: (error as Error).message });
      return false;
    }
  }
}
