/** A place in a script as it runs. Lines count from 1, and columns from 0. */
export interface Position {
  url: string;
  line: number;
  column: number;
}
