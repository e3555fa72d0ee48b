format: 1
target: {column: "status", classes: ["approved", "declined"]}
features:
  - {name: amount, type: number}
  - {name: story, type: category}
rules:
  - {id: large, when: amount > 5000 and story != nil, then: "declined", reason: "Too much at once", counts: {"declined": 30}}
default: {then: "approved"}
