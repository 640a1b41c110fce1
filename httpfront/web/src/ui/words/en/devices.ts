export default {
  signOut: {
    title: "Sign out everywhere",
    effect:
      "Every browser is signed out, this one included, and all links stop working. Your sessions keep running. To get back in, type /easel in Pi.",
    action: "Sign out",
  },
};
