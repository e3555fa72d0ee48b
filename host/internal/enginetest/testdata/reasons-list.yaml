# Reason codes without a score, exported as the only output.
format: 3
target: {column: "status", classes: ["good", "bad"], positive: "bad"}
features:
  - {name: age, type: number, reason_code: "it's \"é\""}
  - {name: job, type: category}
rules:
  - {id: both, when: job == "student" and age < 25, then: "bad"}
  - {id: one, when: age < 18, then: "bad"}
  - {id: favourable, when: age < 60, then: "good"}
default: {then: "bad"}
