// Package changes records what each of the agent's turns did to a project's files, and takes it back.
//
// A [Recording] takes a baseline as its turn begins. In a repository the baseline has the size and times of every file
// that git does not ignore, and a temporary copy only of those that differ from git's blob. Elsewhere it starts empty.
// A file is also copied just before a tool that names it writes it. When the turn ends, the files that differ from
// the baseline are stored as they were before and after, so a checkpoint needs nothing more from git.
//
// Checkpoints never change once written, and several sidecars can share them. How far a turn has been undone is read
// from the project's files. An undo stores a checkpoint of its own, by which it can be reversed.
//
// Nothing here writes in a repository's .git, and no failure reaches the turn: the checkpoint then says why it has no files.
package changes
