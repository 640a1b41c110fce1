// Package notes keeps the notes that have been sent, and works out what became of each.
//
// The guarantees:
//
//   - A note stays open until the user resolves it.
//   - Its outcome comes from the checkpoints of the run that answered it, never from what the model says. It is worked
//     out once and stored. Where it cannot be known, a note has none.
//   - Lines are followed here. What only a surface understands, such as a cell or a shape, is left to a page, which is
//     given the same checkpoints.
package notes
