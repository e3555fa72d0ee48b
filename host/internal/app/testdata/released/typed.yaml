# written by nrhost, checksum 5d851c0d1ce10594
format: 1
name: "typed"
source:
  data: "3363c48a66ac3d78"
  rows: 2000
  seed: 1
  extractor: "neurorule"
  version: "0.1.0-dev"
  options: ["missing=-1", "weight=w", "detail=3"]
target:
  column: "Status"
  classes: ["approved", "declined"]
features:
  - {name: age, type: number, range: [18, 75], step: 1, missing: ["-1"]}
  - {name: Yearly_income, column: "Yearly income", type: number, range: [7700, 323000], step: 100, missing: ["-1"]}
  - {name: debt_ratio, type: number, range: [2, 64], step: 1, percent: "whole", missing: ["-1"]}
  - {name: credit_score, type: number, range: [453, 842], step: 1, missing: ["-1"]}
  - {name: amount, type: number, range: [1000, 40500], step: 100, missing: ["-1"]}
  - {name: job, type: category, values: ["clerk", "engineer", "nurse", "owner", "retired", "student", "unemployed"], aliases: {"clerk": ["Clerk"], "engineer": ["Engineer"], "nurse": ["Nurse"], "owner": ["Owner"], "retired": ["Retired"], "student": ["Student"], "unemployed": ["Unemployed"]}, missing: ["-1"]}
  - {name: region, type: category, values: ["east", "north", "south", "west"], missing: ["-1"]}
  - {name: home_owner, type: boolean, missing: ["-1"]}
rules:
  - id: r1
    when: debt_ratio >= 45 and credit_score < 700
    then: "declined"
    counts: {"approved": 10, "declined": 307}
    weights: {"approved": 14.5, "declined": 460}
  - id: r2
    when: credit_score < 550
    then: "declined"
    counts: {"approved": 9, "declined": 198}
    weights: {"approved": 12.5, "declined": 289}
  - id: r3
    when: amount >= 20000 and job in ["student", "unemployed"]
    then: "declined"
    counts: {"approved": 2, "declined": 175}
    weights: {"approved": 2.5, "declined": 263.5}
  - id: r4
    when: (Yearly_income == nil or Yearly_income < 25000) and home_owner == false
    then: "declined"
    counts: {"approved": 9, "declined": 119}
    weights: {"approved": 14, "declined": 177}
default: {then: "approved", counts: {"approved": 1130, "declined": 41}, weights: {"approved": 1708, "declined": 58.5}}
