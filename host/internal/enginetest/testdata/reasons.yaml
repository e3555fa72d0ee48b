# Knock-out rules above descending bands. The columns tie, share codes, have special values and
# take part in combinations. Some have the name of a function or of a feature that an export derives.
format: 3
target:
  column: "status"
  classes: ["good", "refer", "bad"]
  positive: "bad"
  score: points
  score_order: descending
  calibration: {intercept: -4.5, slope: -0.034657}
features:
  - {name: age, type: number, reason_code: "it's \"é\" \\ <&> ${x} 日本"}
  - {name: age_distance, type: number, special: [-9, -8], missing: ["-1"], reason_code: "R1", reason: "Lives far away"}
  - {name: exp, type: number, reason_code: "r1"}
  - {name: log_odds, type: number, reason_code: "R1"}
  - {name: job, type: category, aliases: {"clerk": ["Clerk"]}, reason_code: " 007 "}
  - {name: rank, type: boolean}
  - {name: ratio, formula: exp / age, decimals: 2, reason_code: "F1"}
  - {name: offset, base: -7, points: []}
  - name: history
    base: 100
    points:
      - {when: rank == true, add: 1}
  - name: points
    base: -100
    points:
      - {when: age < 25, add: -20}
      - {when: age >= 60, add: 5}
      - {when: age_distance == -9, add: 50}
      - {when: age_distance == -8, add: -40}
      - {when: age_distance >= 10, add: -25}
      - {when: age_distance == nil, add: -10}
      - {when: exp < 2, add: -25}
      - {when: log_odds > 0, add: -25}
      - {when: 'job not in ["clerk", "owner"]', add: -25}
      - {when: rank == true, add: -10}
      - {when: ratio < 0.5, add: -15}
      - {when: exp + offset > 0, add: -10}
      - {when: history > 100, add: -5}
      - {when: 'age >= 60 and job == "owner"', add: -30}
      - {when: age < 25 and rank == false and exp >= 2, add: 45}
rules:
  - {id: minor, when: age < 18 and log_odds > 0 and age_distance > 0 and exp < 2 and rank == true, then: "bad", counts: {"good": 1, "refer": 0, "bad": 9}}
  - {id: student, when: job == "student" and rank == nil, then: "bad"}
  - {id: staff, when: job == "staff" and rank == false, then: "good", counts: {"good": 9, "refer": 1, "bad": 1}}
  - {id: safe, when: points >= -95, then: "good", counts: {"good": 90, "refer": 5, "bad": 5}}
  - {id: middle, when: -130 <= points < -120, then: "refer"}
default: {then: "bad", counts: {"good": 20, "refer": 10, "bad": 70}}
