export { checkNotes } from "./following";
export { NoteList } from "./NoteList";
