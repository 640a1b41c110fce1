export default {
  alerts: {
    bell: "Notify me when a session needs me",
    title: "Notifications",
    about: "Easel tells you when a session asks, fails or finishes, unless you are looking at it on any device.",
    here: "Notifications in this browser",
    on: "On",
    off: "Off",
    turnOn: "Turn on",
    turnOff: "Turn off",
    closed: "Also while Easel is closed",
    push: {
      off: "Off. These would travel encrypted through your browser's push service.",
      subscribing: "Asking your browser's push service…",
      subscribed: "On. These travel encrypted through your browser's push service.",
      unavailable: "This browser reaches no push service, so it notifies only while Easel is open in it.",
    },
    blocked: "The browser blocks notifications from this page. Allow them in its site settings.",
    needsHttps: "Browsers allow notifications only over HTTPS or on localhost. Open Easel at an HTTPS address.",
    needsInstall:
      "On an iPhone or iPad, install Easel first: tap Share, then Add to Home Screen, and open it from there.",
    unsupported: "This browser cannot show notifications. A private window may be the reason.",
  },
};
