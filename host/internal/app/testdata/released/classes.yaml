# written by nrhost, checksum e6d0db00d3e8af7a
format: 1
name: "loans"
source:
  data: "cbc40c8b0f0b08d7"
  rows: 2000
  seed: 1
  extractor: "neurorule"
  version: "0.1.0-dev"
  options: ["validate=none", "detail=5"]
target:
  column: "job"
  classes: ["clerk", "engineer", "nurse", "owner", "retired", "student", "unemployed"]
features:
  - {name: age, type: number, range: [18, 75], step: 1}
  - {name: Yearly_income, column: "Yearly income", type: number, range: [7700, 323000], step: 100}
  - {name: debt_ratio, type: number, range: [0.02, 0.64], step: 0.01}
  - {name: credit_score, type: number, range: [453, 842], step: 1}
  - {name: amount, type: number, range: [1000, 40500], step: 100}
  - {name: region, type: category, values: ["east", "north", "south", "west"]}
  - {name: home_owner, type: boolean}
  - {name: Status, type: category, values: ["approved", "declined"]}
rules:
  - id: r1
    when: Yearly_income >= 32500 and credit_score >= 650 and 10000 <= amount < 12000
    then: "nurse"
    counts: {"clerk": 4, "engineer": 4, "nurse": 12, "owner": 4, "retired": 3, "student": 6, "unemployed": 5}
  - id: r2
    when: Yearly_income < 60000 and 0.2 <= debt_ratio < 0.3 and 625 <= credit_score < 750 and amount < 22500
    then: "clerk"
    counts: {"clerk": 19, "engineer": 8, "nurse": 6, "owner": 3, "retired": 7, "student": 3, "unemployed": 6}
  - id: r3
    when: 550 <= credit_score < 650 and amount < 12500 and Status == "declined"
    then: "nurse"
    counts: {"clerk": 10, "engineer": 7, "nurse": 29, "owner": 12, "retired": 2, "student": 9, "unemployed": 2}
  - id: r4
    when: Yearly_income >= 40000 and 0.35 <= debt_ratio < 0.45 and credit_score >= 550 and amount < 25000 and Status == "declined"
    then: "student"
    counts: {"clerk": 1, "engineer": 1, "nurse": 1, "student": 9}
  - id: r5
    when: credit_score >= 750 and amount > 20000 and Status == "declined"
    then: "unemployed"
    counts: {"clerk": 1, "engineer": 1, "nurse": 3, "owner": 3, "retired": 1, "student": 9, "unemployed": 27}
  - id: r6
    when: 25000 <= Yearly_income < 36000 and 0.1 <= debt_ratio < 0.34 and credit_score >= 575 and Status == "declined"
    then: "student"
    counts: {"retired": 1, "student": 16, "unemployed": 4}
  - id: r7
    when: Yearly_income >= 27500 and debt_ratio < 0.45 and credit_score >= 550 and Status == "declined"
    then: "unemployed"
    counts: {"clerk": 2, "engineer": 3, "nurse": 3, "owner": 2, "retired": 1, "student": 24, "unemployed": 59}
  - id: r8
    when: 30000 <= Yearly_income < 40000 and debt_ratio < 0.25 and credit_score < 595
    then: "clerk"
    counts: {"clerk": 10, "engineer": 5, "nurse": 2, "owner": 1, "retired": 1, "student": 1, "unemployed": 3}
  - id: r9
    when: 60000 <= Yearly_income < 100000 and credit_score >= 600 and Status == "declined"
    then: "student"
    counts: {"clerk": 2, "engineer": 2, "nurse": 2, "owner": 3, "student": 10, "unemployed": 3}
  - id: r10
    when: Yearly_income >= 75000 and credit_score >= 640 and amount < 27500
    then: "clerk"
    counts: {"clerk": 24, "engineer": 15, "nurse": 6, "owner": 5, "retired": 9, "student": 9, "unemployed": 4}
  - id: r11
    when: Yearly_income < 30000 and debt_ratio >= 0.3 and amount < 5000
    then: "nurse"
    counts: {"clerk": 3, "engineer": 5, "nurse": 8, "owner": 1, "retired": 2, "student": 2, "unemployed": 4}
  - id: r12
    when: amount < 2000 and Status == "approved"
    then: "owner"
    counts: {"clerk": 2, "engineer": 3, "nurse": 2, "owner": 11, "student": 1, "unemployed": 4}
  - id: r13
    when: Yearly_income < 60000 and credit_score >= 775 and amount >= 15000
    then: "nurse"
    counts: {"clerk": 9, "engineer": 7, "nurse": 18, "owner": 8, "retired": 5, "student": 2, "unemployed": 2}
  - id: r14
    when: Yearly_income >= 25000 and debt_ratio < 0.15 and credit_score >= 500 and Status == "declined"
    then: "unemployed"
    counts: {"engineer": 1, "nurse": 1, "student": 1, "unemployed": 5}
  - id: r15
    when: Yearly_income < 35000 and debt_ratio >= 0.36 and amount >= 32000
    then: "clerk"
    counts: {"clerk": 15, "engineer": 6, "nurse": 7, "owner": 9, "retired": 4, "student": 3, "unemployed": 5}
  - id: r16
    when: debt_ratio < 0.14 and 500 <= credit_score < 625
    then: "clerk"
    counts: {"clerk": 12, "engineer": 2, "nurse": 2, "owner": 4, "retired": 3, "student": 1, "unemployed": 1}
  - id: r17
    when: credit_score < 540 and amount >= 40000
    then: "retired"
    counts: {"clerk": 1, "owner": 2, "retired": 4}
  - id: r18
    when: Yearly_income >= 55000 and amount < 5000
    then: "clerk"
    counts: {"clerk": 9, "engineer": 4, "nurse": 3, "owner": 2, "retired": 3, "student": 1, "unemployed": 3}
  - id: r19
    when: 27500 <= Yearly_income < 50000 and debt_ratio < 0.3
    then: "nurse"
    counts: {"clerk": 23, "engineer": 17, "nurse": 78, "owner": 32, "retired": 21, "student": 10, "unemployed": 9}
  - id: r20
    when: Yearly_income < 55000 and 0.38 <= debt_ratio < 0.4
    then: "nurse"
    counts: {"clerk": 3, "engineer": 3, "nurse": 16, "owner": 4, "retired": 2, "student": 4, "unemployed": 1}
  - id: r21
    when: debt_ratio < 0.5 and credit_score >= 630 and amount >= 25000 and Status == "declined"
    then: "student"
    counts: {"clerk": 5, "engineer": 7, "nurse": 3, "owner": 2, "retired": 6, "student": 16, "unemployed": 7}
  - id: r22
    when: 30000 <= amount < 31000
    then: "clerk"
    counts: {"clerk": 9, "engineer": 2, "nurse": 4, "owner": 2, "retired": 3, "student": 1}
  - id: r23
    when: Yearly_income == nil and debt_ratio >= 0.55
    then: "clerk"
    counts: {"clerk": 4, "owner": 1, "retired": 1}
  - id: r24
    when: debt_ratio >= 0.5 and credit_score < 710 and amount >= 35000
    then: "nurse"
    counts: {"nurse": 7, "owner": 2, "unemployed": 1}
  - id: r25
    when: debt_ratio >= 0.25 and 35000 <= amount < 37500
    then: "clerk"
    counts: {"clerk": 22, "engineer": 3, "nurse": 4, "owner": 3, "retired": 4, "student": 2, "unemployed": 2}
  - id: r26
    when: (Yearly_income == nil or Yearly_income >= 40000) and credit_score >= 600 and amount < 15000
    then: "nurse"
    counts: {"clerk": 13, "engineer": 16, "nurse": 37, "owner": 14, "retired": 12, "student": 14, "unemployed": 20}
  - id: r27
    when: Yearly_income >= 25000 and debt_ratio >= 0.35 and credit_score < 500
    then: "nurse"
    counts: {"engineer": 1, "nurse": 6, "owner": 2, "retired": 1, "student": 3, "unemployed": 3}
  - id: r28
    when: 47500 <= Yearly_income < 50000 and debt_ratio >= 0.5
    then: "engineer"
    counts: {"engineer": 6, "nurse": 1, "student": 1}
  - id: r29
    when: credit_score < 620 and amount >= 40000
    then: "nurse"
    counts: {"clerk": 1, "nurse": 4, "unemployed": 1}
  - id: r30
    when: Yearly_income < 20000 and amount < 5000
    then: "unemployed"
    counts: {"owner": 1, "student": 1, "unemployed": 2}
  - id: r31
    when: debt_ratio < 0.4 and 27500 <= amount < 30000
    then: "nurse"
    counts: {"clerk": 11, "engineer": 7, "nurse": 19, "owner": 6, "retired": 6, "student": 1, "unemployed": 3}
  - id: r32
    when: 80000 <= Yearly_income < 125000 and credit_score >= 600
    then: "nurse"
    counts: {"clerk": 1, "engineer": 4, "nurse": 9, "owner": 5, "retired": 2, "student": 1}
  - id: r33
    when: 25000 <= Yearly_income < 40000 and credit_score < 675 and Status == "approved"
    then: "clerk"
    counts: {"clerk": 25, "engineer": 13, "nurse": 8, "owner": 10, "retired": 8, "student": 5, "unemployed": 5}
  - id: r34
    when: Yearly_income < 125000 and 0.1 < debt_ratio < 0.53 and credit_score >= 575 and 20000 <= amount < 40000
    then: "nurse"
    counts: {"clerk": 37, "engineer": 27, "nurse": 73, "owner": 32, "retired": 17, "student": 1, "unemployed": 7}
  - id: r35
    when: 580 <= credit_score < 700
    then: "clerk"
    counts: {"clerk": 58, "engineer": 15, "nurse": 18, "owner": 23, "retired": 21, "student": 14, "unemployed": 13}
  - id: r36
    when: (Yearly_income == nil or 20000 <= Yearly_income < 35000) and 0.35 <= debt_ratio < 0.6 and amount >= 18000
    then: "nurse"
    counts: {"engineer": 5, "nurse": 17, "owner": 4, "retired": 4, "student": 2, "unemployed": 3}
default: {then: "clerk", counts: {"clerk": 109, "engineer": 34, "nurse": 27, "owner": 30, "retired": 35, "student": 25, "unemployed": 31}}
