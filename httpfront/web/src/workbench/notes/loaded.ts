export { addNote } from "./adding";
export { checkNotes } from "./following";
export { NoteList } from "./NoteList";
