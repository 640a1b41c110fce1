// A shop's architecture as an agent might grow it: five calls, from 5 boxes to 30.

const add = (id, text, backgroundColor, more) => ["add", { id, text, backgroundColor, ...more }];
const connect = (from, to, text) => ["connect", { from, to, text }];
const around = (id, text, members) => [
  "add",
  { id, text, around: members, strokeStyle: "dashed", strokeColor: "gray" },
];
const layout = ["layout", { direction: "down" }];

export const turns = [
  [
    add("web", "Web app", "blue"),
    add("api", "API", "green", { below: "web" }),
    add("db", "Postgres", "yellow", { below: "api" }),
    add("auth", "Auth", "green", { rightOf: "api" }),
    add("worker", "Worker", "purple", { leftOf: "api" }),
    ...[
      connect("web", "api", "HTTPS"),
      connect("api", "db", "SQL"),
      connect("api", "auth"),
      connect("api", "worker", "jobs"),
    ],
  ],
  [
    add("cdn", "CDN", "gray", { between: ["web", "api"] }),
    add("balancer", "Load balancer", "gray", { between: ["cdn", "api"] }),
    add("queue", "Job queue", "orange", { between: ["api", "worker"] }),
    add("mobile", "Mobile app", "blue", { rightOf: "web" }),
    add("sessions", "Session store", "yellow", { below: "auth" }),
    ...[connect("mobile", "cdn"), connect("auth", "sessions")],
  ],
  [
    ["update", { id: "api", fields: { text: "API gateway, with rate limits and request signing" } }],
    ...["Orders", "Catalog", "Payments"].map((name) => add(name.toLowerCase(), name, "green")),
    around("services", "Services", ["orders", "catalog", "payments"]),
    add("search", "Search index", "yellow"),
    add("bank", "Card network", "red", { type: "ellipse" }),
    add("cache", "Cache", "yellow"),
    ...[connect("api", "orders"), connect("api", "catalog"), connect("orders", "payments", "charge")],
    ...[
      connect("payments", "bank"),
      connect("catalog", "search"),
      connect("catalog", "cache"),
      connect("orders", "db"),
    ],
    layout,
  ],
  [
    add("stock", "Stock", "green", { inside: "services" }),
    add("shipping", "Shipping", "green", { inside: "services" }),
    add("fraud", "Fraud?", "orange", { type: "diamond", between: ["orders", "payments"] }),
    add("carrier", "Carrier", "red", { type: "ellipse" }),
    add("mail", "Email", "purple", { below: "worker" }),
    add("push", "Push", "purple", { below: "worker" }),
    add("admin", "Admin", "blue", { rightOf: "mobile" }),
    around("clients", "Clients", ["web", "mobile", "admin"]),
    ...[connect("orders", "stock", "reserve"), connect("orders", "shipping"), connect("shipping", "carrier")],
    ...[
      connect("worker", "mail"),
      connect("worker", "push"),
      connect("admin", "balancer", "VPN"),
      connect("stock", "db"),
    ],
    layout,
  ],
  [
    ...["Events", "Warehouse", "Reports", "Forecast"].map((name) => add(name.toLowerCase(), name, "teal")),
    [
      "add",
      { id: "analytics", type: "frame", text: "Analytics", around: ["events", "warehouse", "reports", "forecast"] },
    ],
    add("replica", "Read replica", "yellow"),
    add("backup", "Backups", "yellow"),
    add("sso", "Identity provider", "red", { type: "ellipse" }),
    ...[connect("db", "replica"), connect("db", "backup", "nightly"), connect("replica", "warehouse", "ETL")],
    ...[connect("events", "warehouse"), connect("warehouse", "reports"), connect("warehouse", "forecast")],
    ...[connect("orders", "events"), connect("auth", "sso", "OIDC")],
    layout,
  ],
];
