// Package kernel runs notebooks' cells in Jupyter kernels, one kernel for each notebook.
//
// It keeps the queue and the outputs, and never touches a notebook's file: a page follows the runs, writes their
// outputs into the file, and says when it has. The guarantees:
//
//   - A notebook's cells run one at a time, in the order asked, whoever asked.
//   - A cell that fails drops the queued cells of whoever asked for it, and nobody else's.
//   - A run's outputs are kept until a page has saved them, through a restart of the sidecar too.
//   - Outputs are bounded for each run and each notebook, and what is cut says so.
//   - A notebook without a kernel is dropped from memory once it has not been used for a while.
//   - Looking at a notebook or at its kernels starts no program.
package kernel
