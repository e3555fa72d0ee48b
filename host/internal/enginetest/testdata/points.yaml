# A knock-out rule above bands, points on points, and items on every type.
format: 2
name: "credit"
target: {column: "status", classes: ["good", "bad"], positive: "bad", score: risk}
features:
  - {name: amount, type: number}
  - {name: income, column: "Yearly income", type: number, missing: ["-1"]}
  - {name: job, type: category, aliases: {"clerk": ["Clerk"]}, missing: ["?"]}
  - {name: records, type: boolean}
  - {name: burden, formula: amount / income}
  - {name: nothing, points: []}
  - name: history
    points:
      - {id: adverse, when: records == true, add: 45, reason: "Adverse records"}
      - {id: unknown, when: records == nil, add: 45}
      - {id: never, when: amount < 0 and amount > 1, add: 7}
  - {name: weighted, formula: history * burden / 2 + nothing, decimals: 1}
  - name: risk
    points:
      - {id: low, when: income < 2, add: 20, reason: "Low income"}
      - {id: middle, when: 2 <= income < 7, add: 20}
      - {id: high, when: income >= 7, add: -15}
      - {id: "it's \"odd\"", when: 'job not in ["clerk", "owner"] and burden >= 0.5', add: 10, reason: "*/ -- \\"}
      - {id: jobless, when: job == nil or job == "student", add: 5}
      - {id: history, when: history > 0, add: 30}
      - {id: weighted, when: weighted > 11.2, add: 8}
rules:
  - {id: tiny, when: amount < 0.2, then: "bad", locked: true}
  - {id: high, when: risk >= 45, then: "bad", counts: {"good": 120, "bad": 260}}
  - {id: middle, when: risk >= 20, then: "good", counts: {"good": 410, "bad": 130}}
default: {then: "good", counts: {"good": 2600, "bad": 190}}
