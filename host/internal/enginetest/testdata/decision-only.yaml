# Exported with the decision as its only output.
format: 1
target: {column: "outcome", classes: ["yes", "no"]}
features:
  - {name: age, type: number}
rules:
  - {when: age < 18, then: "yes"}
default: {then: "no"}
