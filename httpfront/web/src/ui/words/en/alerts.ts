export default {
  alerts: {
    done: "Pi has finished.",
    failed: "The turn failed.",
    blocked: "The browser blocks notifications from this page. Allow them in its site settings.",
  },
};
