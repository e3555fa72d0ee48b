# A score that may be missing, and whose log odds may need clamping or overflow.
format: 3
target: {column: "status", classes: ["good", "bad"], positive: "bad", score: burden, calibration: {intercept: -1.5, slope: 2.5}}
features:
  - {name: debt, type: number}
  - {name: income, type: number}
  - {name: burden, formula: debt / income, reason_code: "F1"}
rules:
  - {id: knock-out, when: income == 7, then: "bad", counts: {"good": 2, "bad": 9}}
  - {id: high, when: burden >= 0.5, then: "bad"}
default: {then: "good", counts: {"good": 90, "bad": 9}}
