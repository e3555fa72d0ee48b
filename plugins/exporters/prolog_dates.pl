classify_typed(date, Given, date(Year, Month, Day, Hour)) :-
    (   atom(Given)
    ->  atom_chars(Given, Chars),
        phrase(classify_iso(Year, Month, Day, Hour), Chars)
    ;   Given = date(Year, Month, Day)
    ->  Hour = 0
    ;   Given = date(Year, Month, Day, Hour, _, _, _, _, _)
    ),
    integer(Year), integer(Month), integer(Day), integer(Hour),
    between(1, 9999, Year), between(1, 12, Month), between(0, 23, Hour),
    Day >= 1,
    Next is Month + 1,
    classify_day_number(date(Year, Month, Day, _), Number),
    classify_day_number(date(Year, Next, 1, _), NextMonth),
    Number < NextMonth.

classify_iso(Year, Month, Day, Hour) -->
    classify_pair(Century), classify_pair(Rest), ['-'], classify_pair(Month), ['-'], classify_pair(Day),
    { Year is Century * 100 + Rest },
    (   ( ['T'] ; [' '] )
    ->  classify_pair(Hour), classify_sixtieths,
        ( classify_sixtieths -> ( ['.'] -> classify_digits ; [] ) ; [] ),
        ( ['Z'] -> [] ; ( ['+'] ; ['-'] ) -> classify_pair(_), ( classify_sixtieths -> [] ; classify_pair(_) -> [] ; [] ) ; [] )
    ;   { Hour = 0 }
    ).

classify_sixtieths --> [':'], classify_pair(N), { N < 60 }.
classify_pair(N) --> classify_digit(Tens), classify_digit(Ones), { N is Tens * 10 + Ones }.
classify_digits --> classify_digit(_), ( classify_digits -> [] ; [] ).
classify_digit(N) --> [Char], { char_code(Char, Code), N is Code - 48, between(0, 9, N) }.

% The days since 1 March of the year 0, a Wednesday. A leap day ends its year.
classify_day_number(date(Year, Month, Day, _), Number) :-
    ( Month < 3 -> Y is Year - 1, M is Month + 9 ; Y = Year, M is Month - 3 ),
    Number is Y * 365 + Y // 4 - Y // 100 + Y // 400 + (M * 153 + 2) // 5 + Day - 1.

% A function of dates, as arithmetic.
classify_calendar(year(date(Year, _, _, _)), Year).
classify_calendar(month(date(_, Month, _, _)), Month).
classify_calendar(day(date(_, _, Day, _)), Day).
classify_calendar(hour(date(_, _, _, Hour)), Hour).
classify_calendar(weekday(Date), (Number + 2) mod 7 + 1) :-
    classify_day_number(Date, Number).
classify_calendar(days(From, To), Last - First) :-
    classify_day_number(From, First),
    classify_day_number(To, Last).
