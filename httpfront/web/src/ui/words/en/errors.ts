export default {
  /**
   * The sidecar's errors, notices and questions by their code. The sidecar speaks English, so only translations fill this
   * in. `{}` stands for the detail that comes with the code. A text that ends in a colon is followed by that detail, or
   * else by the sidecar's own message. A question's first line is its title.
   */
  errors: {} as Record<string, string>,
};
