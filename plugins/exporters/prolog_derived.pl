% Adds each derived feature that is not missing to the known values.
classify_derive(Given, Known) :-
    findall(Name-How, classify_derived(Name, How), Features),
    classify_derive(Features, Given, Known).

classify_derive([], Known, Known).
classify_derive([Name-How|Features], Before, Known) :-
    (   classify_value(How, Name, Before, Value)
    ->  classify_derive(Features, [derived(Name)-Value|Before], Known)
    ;   classify_derive(Features, Before, Known)
    ).

classify_value(points(Base), Name, Known, Value) :-
    findall(Points, classify_points(Name, Points, Known), All),
    sum_list(All, Sum),
    Value is float(Base + Sum).
classify_value(formula(Term), _, Known, Value) :-
    classify_compute(Term, Known, Value).
classify_value(formula(Term, Scale), _, Known, Value) :-
    classify_compute(Term, Known, X),
    (   abs(X) < 4503599627370496.0,
        abs(X) * Scale < 4503599627370496.0
    ->  Value is float(floor(X * Scale + 0.5)) / Scale
    ;   Value = X
    ).

% Fails on a missing operand, a zero divisor, or a step that is not finite.
classify_compute(Term, Known, X) :-
    (   float(Term)
    ->  X = Term
    ;   Term = value(Key)
    ->  classify_known(Key, X, Known)
    ;   Term =.. [Operation|Terms],
        findall(Operand, ( member(T, Terms), classify_compute(T, Known, Operand) ), Operands),
        length(Terms, Count),
        length(Operands, Count),
        Step =.. [Operation|Operands],
        ( classify_calendar(Step, Sum) -> true ; Sum = Step ),
        catch(X is float(Sum), error(evaluation_error(_), _), fail)
    ),
    \+ ( float(X), abs(X) > 1.7976931348623157e308 ).
