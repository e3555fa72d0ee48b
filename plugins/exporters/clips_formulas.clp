(deffunction record-finite (?x)
   (and (floatp ?x) (<= (abs ?x) 1.7976931348623157e308)))

; One step of a formula: nil for a missing or infinite operand, or a zero divisor.
(deffunction record-step (?function $?operands)
   (progn$ (?x ?operands)
      (if (not (record-finite ?x)) then (return nil)))
   (if (and (eq ?function /) (= (nth$ 2 ?operands) 0)) then (return nil))
   (funcall ?function (expand$ ?operands)))

(deffunction record-round (?x ?scale)
   (if (not (record-finite ?x)) then (return nil))
   (if (>= (* (abs ?x) ?scale) 4503599627370496.0) then (return ?x))
   (bind ?scaled (+ (* ?x ?scale) 0.5))
   (bind ?whole (integer ?scaled))
   (if (> ?whole ?scaled) then (bind ?whole (- ?whole 1)))
   (/ ?whole ?scale))
