# written by nrhost, checksum 09276c860e3a44d8
format: 1
name: "loans"
source:
  data: "4c1c6d167db8b0d4"
  rows: 2000
  seed: 1
  extractor: "neurorule"
  version: "0.1.0-dev"
target:
  column: "Status"
  classes: ["approved", "declined"]
features:
  - {name: age, type: number, range: [18, 75], step: 1}
  - {name: Yearly_income, column: "Yearly income", type: number, range: [7700, 323000], step: 100}
  - {name: debt_ratio, type: number, range: [0.02, 0.64], step: 0.01}
  - {name: credit_score, type: number, range: [453, 842], step: 1}
  - {name: amount, type: number, range: [1000, 40500], step: 100}
  - {name: job, type: category, values: ["clerk", "engineer", "nurse", "owner", "retired", "student", "unemployed"]}
  - {name: region, type: category, values: ["east", "north", "south", "west"]}
  - {name: home_owner, type: boolean}
rules:
  - id: r1
    when: debt_ratio >= 0.45 and credit_score < 700
    then: "declined"
    counts: {"approved": 10, "declined": 307}
  - id: r2
    when: credit_score < 550
    then: "declined"
    counts: {"approved": 9, "declined": 198}
  - id: r3
    when: amount >= 20000 and job in ["student", "unemployed"]
    then: "declined"
    counts: {"approved": 2, "declined": 175}
  - id: r4
    when: (Yearly_income == nil or Yearly_income < 25000) and home_owner == false
    then: "declined"
    counts: {"approved": 9, "declined": 119}
default: {then: "approved", counts: {"approved": 1130, "declined": 41}}
