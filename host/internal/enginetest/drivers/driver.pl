% Reads a list of columns and then a list of values for each record, and writes
% a line for each record: its outputs, with a text as its codes, or the error.

decide_file(In, Out, Outputs) :-
    open(In, read, Records),
    open(Out, write, Answers),
    read(Records, Columns),
    repeat,
    read(Records, Values),
    (   Values == end_of_file
    ->  !,
        close(Answers)
    ;   facts(Columns, Values, Facts),
        catch(answer(Outputs, Facts, Answer), Error, Answer = Error),
        write(Answers, Answer),
        nl(Answers),
        fail
    ).

% There must be one solution, and asking for the default must not bring another.
answer([decision, rule], Facts, [ClassCodes, RuleCodes]) :-
    !,
    findall(C-R, classify(Facts, C, R), [Class-Rule]),
    ( Rule == default -> true ; \+ classify(Facts, _, default) ),
    atom_codes(Class, ClassCodes),
    atom_codes(Rule, RuleCodes).
answer(Outputs, Facts, Answer) :-
    findall(All, classify(Facts, All), [Given]),
    findall(Shown, ( member(Output, Outputs), shown(Output, Given, Shown) ), Answer).

shown(Output, Given, null) :- memberchk(missing(Output), Given).
shown(Output, Given, Codes) :-
    memberchk(Output=Value, Given),
    (   atom(Value)
    ->  atom_codes(Value, Codes)
    ;   abs(Value) > 1.7976931348623157e308
    ->  ( Value > 0 -> atom_codes('Inf', Codes) ; atom_codes('-Inf', Codes) )
    ;   number_codes(Value, Codes)
    ).

facts([], [], []).
facts([Codes|Columns], [Value|Values], Facts) :-
    atom_codes(Column, Codes),
    fact(Value, Column, Facts, Rest),
    facts(Columns, Values, Rest).

fact(absent, _, Rest, Rest).
fact(missing, Column, [missing(Column)|Rest], Rest).
fact(value(X), Column, [Column=X|Rest], Rest).
fact(text(Codes), Column, [Column=X|Rest], Rest) :-
    atom_codes(X, Codes).
fact(special(Name), Column, [Column=X|Rest], Rest) :-
    special(Name, X).

special('+Inf', X) :- ( current_prolog_flag(dialect, swi) -> Big = inf ; Big = 1.0e308 * 10 ), X is Big.
special('-Inf', X) :- special('+Inf', Big), X is -Big.
special('NaN', X) :- special('+Inf', Big), ( current_prolog_flag(dialect, swi) -> None = nan ; None = Big - Big ), X is None.
