# Every function of dates, each in digits of its own in the score.
format: 2
target: {column: "outcome", classes: ["yes", "no"], positive: "yes", score: parts}
features:
  - {name: opened, column: "date", type: date, missing: ["never", "2025-02-28"]}
  - {name: closed, column: "closed on", type: date}
  - {name: span, formula: 'days(opened, closed)'}
  - name: parts
    formula: year(opened) * 1e7 + month(opened) * 1e5 + day(opened) * 1e3 + hour(opened) * 10 + weekday(opened)
    decimals: 0
rules:
  - {id: same-day, when: span == 0, then: "yes"}
  - {id: next-day, when: 'span in [1, -1]', then: "yes"}
  - {id: two-days, when: span == 2, then: "yes"}
  - {id: common-year, when: span == 365, then: "yes"}
  - {id: leap-year, when: span == 366, then: "yes"}
  - {id: all-time, when: span == 3652058, then: "yes"}
  - {id: weekend, when: weekday(closed) >= 6, then: "no"}
  - {id: open, when: year(closed) == nil, then: "no"}
default: {then: "no"}
