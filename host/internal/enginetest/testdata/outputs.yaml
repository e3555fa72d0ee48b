# Exported with every output. Its score is a column that no rule tests.
format: 2
target: {column: "outcome", classes: ["yes", "no"], positive: "no", score: rating}
features:
  - {name: age, type: number}
  - {name: rating, type: number, missing: ["-1"]}
rules:
  - {id: young, when: age < 1, then: "yes", counts: {"yes": 9, "no": 2}}
  - {id: uncounted, when: age < 3, then: "no"}
default: {then: "no", counts: {"yes": 1, "no": 999}}
