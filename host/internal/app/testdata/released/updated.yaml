# The made-up lending policy behind loans.csv.
format: 1
name: "loans"
target:
  column: "Status"
  classes: ["approved", "declined"]
features:
  - {name: age, type: number, range: [18, 75], step: 1}
  - {name: income, column: "Yearly income", type: number, range: [5000, 250000], step: 100}
  - {name: debt_ratio, type: number, range: [0, 0.65], step: 0.01}
  - {name: credit_score, type: number, range: [450, 850], step: 1}
  - {name: amount, type: number, range: [1000, 40500], step: 500}
  - {name: job, type: category, values: ["clerk", "engineer", "nurse", "owner", "retired", "student", "unemployed"]}
  - {name: home_owner, type: boolean}
rules:
  - id: poor-credit
    when: credit_score < 550
    then: "declined"
    reason: "Credit score under the minimum"
    counts: {"approved": 11, "declined": 250}
  - id: low-income
    when: (income == nil or income < 25000) and home_owner == false
    then: "declined"
    reason: "Income too low or not verified, and no property"
    counts: {"approved": 13, "declined": 172}
  - id: high-debt
    when: debt_ratio >= 0.45 and credit_score < 700
    then: "declined"
    reason: "Too much debt for this credit score"
    counts: {"approved": 5, "declined": 220}
  - id: no-salary
    when: job in ["student", "unemployed"] and amount >= 20000
    then: "declined"
    reason: "Large loan without a salary"
    counts: {"approved": 1, "declined": 157}
default: {then: "approved", counts: {"approved": 1130, "declined": 41}}
