# Every operation, with a power of two for each item, so that the score shows
# which tests passed.
format: 2
target: {column: "outcome", classes: ["yes", "no"], positive: "yes", score: total}
features:
  - {name: a, type: number}
  - {name: b, type: number, missing: ["-999", "n/a"]}
  - {name: ratio, formula: a / b}
  - {name: sum, formula: a + b}
  - {name: product, formula: a * b, decimals: 2}
  - {name: mixed, formula: -a - (b - 1) * -0.5 + 1 / 2, decimals: 0}
  - {name: nested, formula: 1 / (a * b) + abs(a - b)}
  - {name: bounded, formula: 'max(min(a, b, 100), a * -2)'}
  - {name: again, formula: ratio * 3 / 2}
  - name: total
    points:
      - {id: half, when: ratio == 0.5, add: 1}
      - {id: third, when: 'ratio in [0.333333, 0.666667, -0.333333]', add: 2}
      - {id: no-ratio, when: ratio == nil, add: 4}
      - {id: over, when: sum > 0.3, add: 8}
      - {id: no-sum, when: sum == nil, add: 16}
      - {id: large, when: product >= 0.03, add: 32}
      - {id: no-product, when: product == nil, add: 64}
      - {id: zero, when: product == 0, add: 128}
      - {id: mixed, when: 0 <= mixed <= 2, add: 256}
      - {id: nested, when: nested == nil or nested > 1.5, add: 512}
      - {id: bounded, when: bounded >= 2, add: 1024}
      - {id: unbounded, when: bounded == nil, add: 2048}
      - {id: again, when: again != 0.5, add: -4096}
rules:
  - {id: inline, when: a - 0.5 * b == 2, then: "yes", counts: {"yes": 7, "no": 1}}
  - {id: positive, when: total > 0, then: "yes", counts: {"yes": 30, "no": 12}}
default: {then: "no", counts: {"yes": 3, "no": 90}}
