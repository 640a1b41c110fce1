export default {
  /**
   * The sidecar's errors and notices by their code. The sidecar speaks English, so only translations fill this in. A text
   * that ends in a colon is for a code that many errors share, and is followed by the sidecar's own message.
   */
  errors: {} as Record<string, string>,
};
