// Package task gives a session a git worktree of its own, and brings its work back. It knows nothing of Pi.
//
// The guarantees:
//
//   - Making a task changes no file of the project, nor its index or branch. It adds objects, one ref and one worktree.
//   - Nothing is removed unless the user asks. Archiving moves the whole folder aside in one step, and then removes
//     only the files that are proved to come back: from the task's ref, or from its set-up command.
//   - Every step can be interrupted. The next use of the task finishes it, or starts it again.
//   - A task is ready only once its folder is complete and its set-up has ended, or the user has skipped that.
//
// Each task has a folder in <agent dir>/easel/tasks, with its record, its worktree, and what an archive keeps.
// A lock file there makes the steps of all sidecars take turns.
//
// A [Task] is made of parts that each keep their own state: a [SetupRunner], a [Meter], [Transfers] and a [Briefing].
// They share the task's folder, which has no state, and its record, which they change only under that lock.
package task
