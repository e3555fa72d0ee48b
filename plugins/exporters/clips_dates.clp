; The days since 1 March of the year 0, a Wednesday. A leap day ends its year.
(deffunction record-day-number (?year ?month ?day)
   (if (< ?month 3) then (bind ?year (- ?year 1)) (bind ?month (+ ?month 12)))
   (+ (* ?year 365) (div ?year 4) (div ?year -100) (div ?year 400) (div (- (* ?month 153) 457) 5) ?day -1))

; The number that starts at a place in a date. A bare day has hour 0.
(deffunction record-digits (?date ?from ?to)
   (if (< (str-length ?date) ?to) then 0 else (string-to-field (sub-string ?from ?to ?date))))

; A text with 9 for each digit, and no more than one digit after a point.
(deffunction record-shape (?text)
   (bind ?shape "")
   (loop-for-count (?i (str-length ?text))
      (bind ?char (sub-string ?i ?i ?text))
      (if (str-index ?char "0123456789") then (bind ?char "9"))
      (if (eq ?char " ") then (bind ?char "T"))
      (if (and (> ?i 16) (eq ?char "-")) then (bind ?char "+"))
      (if (or (neq ?char "9") (neq (sub-string (- (str-length ?shape) 1) ?i ?shape) ".9")) then
         (bind ?shape (str-cat ?shape ?char))))
   ?shape)

(deffunction record-iso (?text)
   (bind ?shapes (create$ "9999-99-99"))
   (progn$ (?seconds (create$ "" ":99" ":99.9"))
      (progn$ (?zone (create$ "" "Z" "+99" "+9999" "+99:99"))
         (bind ?shapes (create$ ?shapes (str-cat "9999-99-99T99:99" ?seconds ?zone)))))
   (if (not (member$ (record-shape ?text) ?shapes)) then (return FALSE))
   (bind ?year (record-digits ?text 1 4))
   (bind ?month (record-digits ?text 6 7))
   (bind ?day (record-digits ?text 9 10))
   (and (<= 1 ?year) (<= 1 ?month 12) (<= 1 ?day)
        (< (record-day-number ?year ?month ?day) (record-day-number ?year (+ ?month 1) 1))
        (< (record-digits ?text 12 13) 24) (< (record-digits ?text 15 16) 60)))

; A date stays its ISO 8601 text.
(deffunction record-date (?slot ?value $?missing)
   (if (record-absent ?value ?missing) then (return nil))
   (if (and (stringp ?value) (record-iso ?value)) then ?value else (record-invalid ?slot ?value date)))

(deffunction record-part (?part ?date)
   (if (eq ?date nil) then (return nil))
   (float (switch ?part
      (case year then (record-digits ?date 1 4))
      (case month then (record-digits ?date 6 7))
      (case day then (record-digits ?date 9 10))
      (case hour then (record-digits ?date 12 13))
      (case number then (record-day-number (record-digits ?date 1 4) (record-digits ?date 6 7) (record-digits ?date 9 10)))
      (case weekday then (+ (mod (+ (integer (record-part number ?date)) 2) 7) 1)))))

(deffunction record-days (?from ?to)
   (if (and (neq ?from nil) (neq ?to nil)) then (- (record-part number ?to) (record-part number ?from)) else nil))
