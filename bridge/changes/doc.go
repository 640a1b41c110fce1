// Package changes records what the agent does to a project's files, and takes it back.
//
// The guarantees:
//
//   - A change is the agent's only if one of its tools named the file, or if it was made while one of its commands
//     or its background work ran. A [Recording] looks at the project before and after each such tool.
//   - An undo deletes only files that the agent is proved to have made, and keeps what has been edited since.
//   - Whatever an undo overwrites or removes is in the log first, so any undo can be reversed. One that is interrupted
//     is finished by the next sidecar.
//   - A turn's diff is stored with it, so a hunk's number always means the same lines.
//   - Recording writes nothing in the project, runs none of a repository's programs, and never fails the turn: the
//     checkpoint then says why it has no files.
//
// A [Store] records turns, and has what all sessions share. A [Session] is a set of parts with one job each, such as
// [Reviews], [Undos] and [Commits]. Each part has only the state that it needs, and none has the store.
//
// The lower layers are in internal. Package snapshot looks at the files, timeline works out a turn's changes,
// checkpoint stores them, and restore writes files back. Package merge plans a [Transfer] between a task and its
// project.
package changes
