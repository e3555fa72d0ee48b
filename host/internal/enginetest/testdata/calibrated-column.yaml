# A score that is a column, so it may be infinite or a missing code.
format: 3
target: {column: "status", classes: ["good", "bad"], positive: "bad", score: rating, score_order: descending, calibration: {intercept: 0, slope: -1.25}}
features:
  - {name: rating, type: number, missing: ["-1"]}
rules:
  - {id: low, when: rating < 2, then: "bad"}
default: {then: "good"}
